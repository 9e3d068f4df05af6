// Products on a GPU: three launches each, or two for each squaring of a run where groups can wait for each other.
#include <algorithm>
#include <deque>
#include <future>

#include "gfn/arithmetic/gpu/plan.hpp"
#include "runtime/memory/staging_ring.hpp"
#include "runtime/throttle.hpp"
#include "support/parallel.hpp"

namespace ringmill::gfn {
namespace {

using ntt::Direction;
using runtime::Kernel;
using runtime::Launch;

/// Up to so many steps of a run of squarings go to the device as one.
constexpr size_t replayed_steps = 128;

using Table = Buffer<Factor<u32>>;

/// The tables that `make` gives for the primes, one after the other.
template <typename Make>
Table upload_tables(const Stream& stream, const GpuPlan& plan, Make make) {
    std::vector<std::vector<Factor<u32>>> tables(plan.domains.size());
    parallel_for(backend_of(stream.device()).host_threads(), tables.size(),
                 [&](size_t prime, unsigned /*worker*/) { tables[prime] = make(plan.domains[prime]); });
    const size_t each = tables[0].size();
    Table all(stream.device(), tables.size() * each);
    for (size_t prime = 0; prime < tables.size(); ++prime) stream.upload(all.slice(prime * each, each), tables[prime]);
    return all;
}

/// A pass's twiddles in both directions.
struct Twiddles {
    /// With `unscale`, merging also undoes the transform's factor of its length and the leaves' factor of 1/R.
    Twiddles(const Stream& stream, const GpuPlan& plan, const GpuPass& pass, bool unscale = false) {
        const auto table = [&](Direction direction, bool scaled) {
            return upload_tables(stream, plan, [&](const ntt::Domain& domain) {
                const u64 scale = domain.modulus.to_montgomery(domain.modulus.inverse_of_pow2(domain.log_size));
                return ntt::subtree_twiddles<u32>(domain, direction, pass.shape.log_points, pass.subtrees,
                                                  scaled ? scale : 1);
            });
        };
        split = table(Direction::split, false);
        merge = table(Direction::merge, unscale);
    }

    [[nodiscard]] size_t size_bytes() const { return split.size_bytes() + merge.size_bytes(); }

    Table split;
    Table merge;
};

/// The roots by which the parents of the leaves split.
std::vector<Factor<u32>> leaf_roots(const ntt::Domain& domain) {
    const std::vector<Factor<u32>> all = ntt::butterfly_twiddles<u32>(domain, Direction::split);
    return {all.begin() + static_cast<i64>(all.size() / 2), all.end()};
}

struct Division {
    Division(const Stream& stream, const GpuPlan& plan, const GpuPass& pass)
        : groups(plan.group_count(pass)),
          twiddles(stream, plan, pass),
          split(stream.device(), plan.division_kernel(pass, Direction::split)),
          merge(stream.device(), plan.division_kernel(pass, Direction::merge)) {}

    size_t groups;
    Twiddles twiddles;
    Kernel split;
    Kernel merge;
};

class GpuEngine final : public Engine {
public:
    GpuEngine(const Stream& on, const Members& all, GpuPlan plan) : Engine(on, all), plan_(std::move(plan)) {
        if (can_fuse()) {
            mailboxes_ = Buffer<u64>(device(), digit_count() >> plan_.layout().log_strip);
            on.clear(mailboxes_);
        }
    }

    [[nodiscard]] DigitOrder layout() const override { return plan_.layout(); }

    [[nodiscard]] size_t size_bytes() const override {
        size_t bytes = residues_.size_bytes() + others_.size_bytes() + mailboxes_.size_bytes() +
                       strip_twiddles_.size_bytes() + row_twiddles_.size_bytes() + leaf_roots_.size_bytes();
        for (const Division& division : divisions_) bytes += division.twiddles.size_bytes();
        return bytes;
    }

    void square(Register& x, std::span<const u8> multipliers) override {
        const size_t run = mailboxes_.empty() ? count() : multipliers.size();
        const std::vector<Launch> rows = row_launches(true);
        for (size_t first = 0; first < multipliers.size(); first += run) {
            split(residues_, x);
            fused_steps(multipliers.subspan(first, run - count()));
            // The multipliers of runs of one step are sent for many runs at once.
            const size_t last = first + run - count();
            const size_t slot = first % multipliers_.size();
            if (slot == 0) send(multipliers.subspan(last, std::min(multipliers.size() - last, multipliers_.size())));
            launch(rows);
            merge(x, multipliers_.slice(slot));
        }
    }

    void multiply(Register& x, const Register& y) override {
        split(residues_, x);
        split(others_, y);
        launch(row_launches(false));
        merge(x, ones_);
    }

    void flush(Register& x) override {
        if (!x.pending) return;
        const size_t segments = x.carries.size();
        flush_.launch(stream(), ceil_div(segments, flush_.group_size()), x.digits, x.carries,
                      static_cast<u32>(segments), plan_.layout().log_rows, plan_.layout().log_strip, plan_.log_size,
                      radixes_);
        x.pending = false;
    }

    [[nodiscard]] std::shared_ptr<Engine> make_inexact(unsigned /*max_multiplier*/) const override {
        GpuPlan likely(device().info(), packing(), count(), Reach::likely);
        if (!likely.is_faster_than(plan_)) return nullptr;
        return std::make_shared<GpuEngine>(stream(), members(), std::move(likely));
    }

private:
    [[nodiscard]] const Device& device() const { return stream().device(); }
    [[nodiscard]] size_t digit_count() const { return count() * packing().size(); }

    [[nodiscard]] std::vector<Radix> make_radixes() const {
        std::vector<Radix> radixes;
        for (const Gfn& member : members()) radixes.emplace_back(PackedBase(member).base, plan_.domains);
        return radixes;
    }

    void send(std::span<const u8> multipliers) {
        staging_.send(multipliers_.slice(0, multipliers.size()).as<std::byte>(), std::as_bytes(multipliers));
    }

    /// A kernel takes up to three seconds. So they are compiled side by side, while the tables and a test's other
    /// engine are made, and a launch waits only for its own. A caller who allows one thread gets no other.
    [[nodiscard]] std::future<void> start_compiling() const {
        if (backend_of(device()).host_threads() == 1) return {};
        return std::async(std::launch::async | std::launch::deferred, [this] {
            std::vector<const Kernel*> kernels{&square_rows_, &multiply_rows_, &merge_strips_, &split_strips_};
            if (can_fuse()) kernels.insert(kernels.begin() + 1, &fused_strips_);
            for (const Division& division : divisions_)
                kernels.insert(kernels.end(), {&division.split, &division.merge});
            Kernel::prepare(kernels);
        });
    }

    /// A member's first strip waits for its last, so a second group must be able to run beside it.
    [[nodiscard]] bool can_fuse() const { return device().info().groups_can_wait && device().info().compute_units > 1; }

    [[nodiscard]] std::deque<Division> make_divisions() const {
        std::deque<Division> divisions;
        for (const GpuPass& pass : plan_.divisions) divisions.emplace_back(stream(), plan_, pass);
        return divisions;
    }

    void split(const Buffer<u32>& to, const Register& x) {
        split_strips_.launch(stream(), plan_.strip_count(), to, strip_twiddles_.split, x.digits, x.carries,
                             static_cast<u32>(x.pending), radixes_);
    }

    /// Everything between splitting the columns and merging them.
    [[nodiscard]] std::vector<Launch> row_launches(bool squaring) const {
        std::vector<Launch> launches;
        for (const Division& each : divisions_) {
            launches.push_back(each.split.bind(stream(), each.groups, residues_, each.twiddles.split));
            if (!squaring) launches.push_back(each.split.bind(stream(), each.groups, others_, each.twiddles.split));
        }
        launches.push_back((squaring ? square_rows_ : multiply_rows_)
                               .bind(stream(), plan_.group_count(plan_.rows), residues_, others_, row_twiddles_.split,
                                     row_twiddles_.merge, leaf_roots_));
        std::for_each(divisions_.rbegin(), divisions_.rend(), [&](const Division& each) {
            launches.push_back(each.merge.bind(stream(), each.groups, residues_, each.twiddles.merge));
        });
        return launches;
    }

    void launch(const std::vector<Launch>& launches) const {
        for (const Launch& each : launches) queue_of(stream()).launch(*each.program, each.dispatch, each.arguments);
    }

    void merge(Register& x, const Buffer<u8>& multipliers) {
        merge_strips_.launch(stream(), plan_.strip_count(), residues_, strip_twiddles_.merge, x.digits, x.carries,
                             multipliers, radixes_);
        x.pending = true;
        count_steps(1);
    }

    /// Squarings from split columns to split columns. The last pass of each is fused with the first of the next.
    void fused_steps(std::span<const u8> multipliers) {
        while (!multipliers.empty()) {
            // Replays of a few lengths serve every run.
            const size_t steps = std::bit_floor(std::min(multipliers.size() / count(), steps_at_once()));
            send(multipliers.first(steps * count()));
            std::function<void()>& replay = replays_[steps];
            if (!replay) replay = make_replay(steps);
            replay();
            count_steps(steps);
            multipliers = multipliers.subspan(steps * count());
        }
    }

    [[nodiscard]] std::function<void()> make_replay(size_t steps) const {
        const std::vector<Launch> rows = row_launches(true);
        std::vector<Launch> launches;
        for (size_t step = 0; step < steps; ++step) {
            launches.insert(launches.end(), rows.begin(), rows.end());
            launches.push_back(fused_strips_.bind(stream(), plan_.strip_count(), residues_, strip_twiddles_.merge,
                                                  strip_twiddles_.split, mailboxes_, multipliers_.slice(step * count()),
                                                  radixes_));
        }
        return queue_of(stream()).make_replay(std::move(launches));
    }

    /// A few milliseconds of work. Long steps come fewer at a time, which keeps a driver's queue from filling.
    [[nodiscard]] size_t steps_at_once() const {
        return std::bit_ceil(std::min<size_t>(replayed_steps, pow2(27) / digit_count()));
    }

    void count_steps(size_t steps) {
        unpaced_steps_ += steps;
        if (unpaced_steps_ < steps_at_once()) return;
        unpaced_steps_ = 0;
        throttle_.pace(stream());
    }

    GpuPlan plan_;
    std::deque<Division> divisions_ = make_divisions();
    Kernel split_strips_{device(), plan_.strip_kernel("split_strips")};
    Kernel merge_strips_{device(), plan_.strip_kernel("merge_strips")};
    Kernel fused_strips_{device(), plan_.strip_kernel("fused_strips")};
    Kernel square_rows_{device(), plan_.row_kernel(true)};
    Kernel multiply_rows_{device(), plan_.row_kernel(false)};
    std::future<void> compiling_ = start_compiling();  // A launch meets its error again.
    Buffer<Radix> radixes_ = stream().upload(make_radixes());
    Buffer<u32> residues_{device(), plan_.domains.size() * digit_count()};
    Buffer<u32> others_{device(), residues_.size()};  // Of a product's second factor.
    Buffer<u64> mailboxes_;                           // Empty unless both passes are fused.
    Buffer<u8> multipliers_{device(), replayed_steps* count()};
    Buffer<u8> ones_ = stream().upload(std::vector<u8>(count(), 1));
    runtime::StagingRing staging_{stream()};
    Twiddles strip_twiddles_{stream(), plan_, plan_.strips};
    Twiddles row_twiddles_{stream(), plan_, plan_.rows, true};
    Table leaf_roots_ = upload_tables(stream(), plan_, leaf_roots);
    Kernel flush_{device(),
                  {.file = "gfn/arithmetic/gpu/kernels/flush.cl",
                   .group_size = std::min<size_t>(64, device().info().max_group_size)}};
    std::map<size_t, std::function<void()>> replays_;  // By their steps.
    runtime::Throttle throttle_;
    size_t unpaced_steps_ = 0;
};

}  // namespace

std::shared_ptr<Engine> make_gpu_engine(const Stream& stream, const Members& members) {
    return std::make_shared<GpuEngine>(stream, members,
                                       GpuPlan(stream.device().info(), widest_packing(members), members.size()));
}

}  // namespace ringmill::gfn
