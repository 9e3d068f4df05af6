// ringmill kernel check.
#include "ringmill/kernel.hpp"

#include <mutex>
#include <nlohmann/json.hpp>
#include <random>

#include "cli/io/command_line.hpp"
#include "cli/io/output.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace ringmill::cli {
namespace {

Language language_named(const std::string& name) {
    if (name == "metal") return Language::metal;
    if (name == "cuda") return Language::cuda;
    if (name == "opencl") return Language::opencl;
    fail("--language must be metal, cuda or opencl, not '{}'", name);
}

std::string language_of(const std::filesystem::path& file) {
    const std::string ending = to_lower(file.extension().native());
    return ending == ".cu" ? "cuda" : ending == ".cl" ? "opencl" : "metal";
}

/// A seed picks the same names on every machine, which std::sample does not promise.
std::vector<std::string> sample_of(std::vector<std::string> names, size_t count, u64 seed) {
    std::mt19937_64 random(seed);
    count = std::min(count, names.size());
    for (size_t i = 0; i < count; ++i) std::swap(names[i], names[i + random() % (names.size() - i)]);
    names.resize(count);
    return names;
}

class KernelCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positionals("check FILE [NAME]", words_, "Compile the kernels of a file, or one of them", true);
        arguments.repeated("--for", "TARGET", "cpu or cuda, which need no GPU, or a device",
                           [this](const std::string& target) { targets_.push_back(to_lower(target)); });
        arguments.option("--language", "NAME",
                         "metal, cuda or opencl (default: cuda for .cu, opencl for .cl, else metal)",
                         [this](const std::string& name) { language_ = to_lower(name); });
        arguments.repeated("--field", "NAME=PRIME", "Offer that field as <ringmill/NAME.h>",
                           [this](const std::string& text) { options_.add_field(text); });
        arguments.repeated("-D,--define", "NAME=VALUE", "Define a macro",
                           [this](const std::string& text) { options_.add_define(text); });
        arguments.repeated("-I,--include", "FOLDER", "Look for headers there too",
                           [this](const std::string& folder) { options_.include_folders.emplace_back(folder); });
        arguments.repeated("--link", "FILE", "Take from there the functions that the file only declares",
                           [this](const std::string& file) { options_.linked_files.emplace_back(file); });
        arguments.repeated("--constant", "NAME=VALUE", "Set a function constant (default 1)",
                           [this](const std::string& text) { options_.add_constant(text); });
        arguments.option("--sample", "N", "Compile only so many of the kernels, chosen at random",
                         [this](const std::string& text) {
                             sample_ = parse_number("--sample", text, UINT32_MAX);
                             if (sample_ == 0U) fail("--sample must be above 0");
                         });
        arguments.option("--seed", "N", "That of the sample (default: 0)",
                         [this](const std::string& text) { seed_ = parse_number("--seed", text, UINT64_MAX); });
        arguments.flag("--json", json_, "Print a line of JSON for each kernel and target");
    }

    Exit run() override {
        if (words_[0] != "check" || words_.size() < 2 || words_.size() > 3)
            fail("usage: ringmill kernel check FILE [NAME] [--for cpu|cuda]");
        if (seed_ && !sample_) fail("--seed needs --sample");
        options_.file = words_[1];
        if (language_.empty()) language_ = language_of(options_.file);
        options_.language = language_named(language_);
        if (targets_.empty()) targets_.push_back(options_.language == Language::metal ? "cpu" : language_);
        for (const std::string& target : targets_) {
            if (target != "cpu" && target != "cuda") Device::open(target);
        }
        const std::optional<std::string> source = read_all(ByteSource::file(options_.file), Kernel::max_source_bytes);
        if (!source) fail("{} is too long: the limit is {}", words_[1], format_bytes(Kernel::max_source_bytes));
        std::vector<std::string> names =
            words_.size() == 3 ? std::vector{words_[2]} : Kernel::names_in(*source, options_);
        if (names.empty()) fail("{} has no kernels", words_[1]);
        if (sample_) names = sample_of(std::move(names), *sample_, seed_.value_or(0));

        std::mutex showing;
        bool all_compile = true;
        parallel_for(default_thread_count(), names.size() * targets_.size(), [&](size_t i, unsigned /*worker*/) {
            const std::string& name = names[i / targets_.size()];
            const std::string& target = targets_[i % targets_.size()];
            std::string error;
            try {
                Kernel::check(target, *source, name, options_);
            } catch (const InputError& refusal) {
                error = refusal.what();
            }
            const std::lock_guard lock(showing);
            all_compile &= error.empty();
            show(name, target, error);
        });
        return all_compile ? Exit::done : Exit::bad_input;
    }

private:
    void show(const std::string& name, const std::string& target, const std::string& error) const {
        if (json_) {
            print_json({{"kernel", name}, {"target", target}, {"compiles", error.empty()}, {"error", error}});
            return;
        }
        print(fmt::format("{:8}{:5} {}\n", error.empty() ? "ok" : "FAILED", target, name));
        if (!error.empty()) print_error(error);
    }

    std::vector<std::string> words_;
    std::vector<std::string> targets_;
    std::string language_;
    KernelOptions options_;
    std::optional<u64> sample_, seed_;
    bool json_ = false;
};

}  // namespace

NamedCommand kernel_command() {
    return {"kernel", "List and compile the kernels of a Metal, CUDA or OpenCL file",
            std::make_unique<KernelCommand>()};
}

}  // namespace ringmill::cli
