// ringmill commit and ringmill verify.
#include "ringmill/commit.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "cli/command_line.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace ringmill::cli {
namespace {

constexpr const char* allow_weak_help = "Accept parameters with under 128 bits of security";

class Commit final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positionals("FILE", files_, "The files to commit to; - is standard input", true);
        arguments.option("-o,--output", "PATH", "Save the whole commitment of one file, as JSON",
                         [this](const std::string& path) { output_ = path; });
        arguments.flag("--json", json_, "Print each whole commitment as a line of JSON");
        arguments.number("--modulus", parameters_.modulus, "A prime q below 2^32, with 2d dividing q - 1");
        arguments.number("--degree", parameters_.degree, "The ring's degree d, a power of two from 32 to 4096");
        arguments.number("--rank", parameters_.rank, "Ring elements in a hash, 1 to 64");
        arguments.number("--digit-bits", parameters_.digit_bits, "Message bits in a coefficient, 8 or 16");
        arguments.number("--block-elements", parameters_.block_elements, "Ring elements in a block");
        arguments.option("--seed", "HEX", "64 hexadecimal digits that choose the key (default: zeros)",
                         [this](const std::string& text) { parse_hex("--seed", text, parameters_.seed); });
        arguments.flag("--allow-weak", options_.allow_weak, allow_weak_help);
        device_.declare(arguments);
    }

    Exit run() override {
        if (output_) check_output();
        const Stream stream(device_.open());
        const CommitKey key(stream.device(), parameters_, options_);
        Exit status = Exit::done;
        for (const std::string& file : files_) {
            std::optional<Commitment> commitment;
            try {
                commitment = key.commit(stream, open_with_progress(file));
            } catch (const InputError& error) {
                complain(error.what());
                status = Exit::bad_input;
                continue;
            }
            show(*commitment, file);
            if (output_) commitment->save(*output_);
        }
        return status;
    }

private:
    void check_output() const {
        if (files_.size() != 1)
            fail("-o saves one commitment, but {} files were given; --json prints many", files_.size());
        if (*output_ == "-") fail("-o needs a file; --json prints the commitment");
        std::error_code missing;
        if (std::filesystem::equivalent(*output_, files_[0] == "-" ? "/dev/stdin" : files_[0], missing)) {
            fail("-o {} would overwrite the file that is being committed to", *output_);
        }
        require_writable(*output_);
    }

    void show(const Commitment& commitment, const std::string& file) const {
        if (!json_) return print(line_with_name(commitment.digest() + "  ", file, ""));
        nlohmann::ordered_json object{{"file", file}};
        object.update(nlohmann::ordered_json::parse(commitment.to_json()));
        print_json(object);
    }

    std::vector<std::string> files_;
    std::optional<std::string> output_;
    bool json_ = false;
    CommitParameters parameters_;
    CommitOptions options_;
    DeviceChoice device_;
};

class Verify final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("COMMITMENT", commitment_file_, "A commitment from 'ringmill commit -o' or '--json'");
        arguments.positional("FILE", file_, "The file to check; - is standard input");
        arguments.flag("--json", json_, "Print the verdict as a line of JSON");
        arguments.flag("--allow-weak", options_.allow_weak, allow_weak_help);
        device_.declare(arguments);
    }

    Exit run() override {
        const Commitment expected = Commitment::load(commitment_file_);
        const Stream stream(device_.open());
        const CommitKey key(stream.device(), expected.parameters, options_);
        const Commitment actual = key.commit(stream, open_with_progress(file_));
        const bool matches = actual == expected;
        if (json_) {
            print_json({{"file", file_}, {"matches", matches}, {"digest", actual.digest()}, {"length", actual.length}});
        } else {
            print(line_with_name("", file_, matches ? ": OK" : ": FAILED"));
        }
        if (actual.length != expected.length) {
            complain(
                fmt::format("{} has {} bytes, but the commitment is to {}", file_, actual.length, expected.length));
        }
        return matches ? Exit::done : Exit::rejected;
    }

private:
    std::string commitment_file_;
    std::string file_;
    bool json_ = false;
    CommitOptions options_;
    DeviceChoice device_;
};

}  // namespace

NamedCommand commit_command() {
    return {"commit", "Print the lattice commitment of files", std::make_unique<Commit>()};
}

NamedCommand verify_command() { return {"verify", "Check a file against a commitment", std::make_unique<Verify>()}; }

}  // namespace ringmill::cli
