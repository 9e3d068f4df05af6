// Finds the declaration that a variable's name leads back to.
#pragma once

#include "compute/source/outline.hpp"

namespace ringmill::compute::msl {

bool ends_operand(const Token& token);
bool starts_statement(const Token& token);

class Variables {
public:
    Variables(const Tokens& tokens, const std::vector<Declaration>& declarations);

    /// The name in that declaration, or Token::none if it is not certain.
    [[nodiscard]] size_t declaration_of(size_t use) const;

    [[nodiscard]] std::optional<Range> specifiers_of(size_t name) const;
    [[nodiscard]] const Declaration* function_at(size_t i) const;

private:
    [[nodiscard]] size_t declaration_in(Range scope, const std::string& name) const;
    [[nodiscard]] size_t nearest(size_t use) const;
    [[nodiscard]] bool is_labelled(size_t word) const;
    [[nodiscard]] bool is_copied_by(size_t captures, size_t use) const;
    [[nodiscard]] bool may_be_hidden(size_t declared, size_t use) const;

    const Tokens& tokens_;
    std::vector<const Declaration*> functions_;
};

}  // namespace ringmill::compute::msl
