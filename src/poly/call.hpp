// Checks the arguments of the public operations, and picks the engine for them.
#pragma once

#include <string_view>
#include <vector>

#include "poly/engine.hpp"

namespace ringmill::poly {

/// What plans keep: an engine for outputs in the prime field, and one for the extension.
struct Engines {
    Engines(const Device& on, const Extension& in, Form stored);

    Device device;
    Extension field;
    Form form;
    std::unique_ptr<Engine> base, extension;
};

/// One operation, with its output. Each method throws if its argument does not suit that output.
class Call {
public:
    Call(std::string_view what, const Engines& engines, const Stream& stream, const Values& out);
    Call(std::string_view what, const Engines& engines, const Stream& stream, const Batch& out, size_t length);

    [[nodiscard]] const View& out() const { return out_; }
    [[nodiscard]] const Engine& engine() const { return engine_for(out_); }
    [[nodiscard]] const Engine& engine_for(const View& out) const {
        return out.degree == 1 ? *engines_.base : *engines_.extension;
    }

    /// As long as the output, which may be the same memory, or one element.
    [[nodiscard]] Source operand(const Operand& given) const;

    /// Each of the elements, which are apart from the output.
    [[nodiscard]] std::vector<Source> points(const Operand& given) const;
    [[nodiscard]] Source point(const Operand& given) const;

    /// These are apart from the output.
    [[nodiscard]] View input(const ConstBatch& batch, size_t length) const;
    [[nodiscard]] View input(const ConstValues& values) const;

    [[nodiscard]] size_t length_of(const ConstValues& values) const { return view(values).length; }
    void require_output_length(size_t length) const;

    /// Temporary memory for a polynomial for each point, over the smallest field that has them all.
    [[nodiscard]] View scratch_for(const std::vector<Source>& points, size_t length) const;

    /// The output is every dot product of a polynomial of `values` and one of `weights`.
    void dot(const View& values, const View& weights) const;

private:
    [[nodiscard]] View view(const ConstBatch& batch, size_t length) const;
    [[nodiscard]] View view(const ConstValues& values) const;
    void require_degree(unsigned degree, unsigned output_degree) const;

    std::string_view what_;
    const Engines& engines_;
    const Stream& stream_;
    View out_;
};

}  // namespace ringmill::poly
