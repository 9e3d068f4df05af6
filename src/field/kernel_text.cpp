#include "field/kernel_text.hpp"

#include <algorithm>

#include "support/integers.hpp"

namespace ringmill {

std::vector<std::string_view> pieces_of(std::string_view text) {
    const auto in_word = [](char c) { return c == '_' || std::isalnum(static_cast<u8>(c)) != 0; };
    std::vector<std::string_view> pieces;
    for (; !text.empty(); text.remove_prefix(pieces.back().size())) {
        const size_t word = std::ranges::find_if_not(text, in_word) - text.begin();
        pieces.push_back(text.substr(0, text.starts_with("//") ? text.find('\n')
                                        : text[0] == '"'       ? text.find('"', 1) + 1
                                                               : std::max<size_t>(word, 1)));
    }
    return pieces;
}

std::set<std::string_view> function_names(std::span<const std::string_view> pieces) {
    std::set<std::string_view> names;
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
        if (*piece == "INLINE" && (piece == pieces.begin() || piece[-1] == "\n"))
            names.insert(*std::prev(std::find(piece, pieces.end(), "(")));
    }
    return names;
}

std::string pass_prime_along(std::string_view text) {
    const std::vector<std::string_view> pieces = pieces_of(text);
    const std::set<std::string_view> names = function_names(pieces);
    std::string edited;
    bool is_definition = false;
    for (size_t i = 0; i < pieces.size(); ++i) {
        edited += pieces[i];
        is_definition = is_definition || pieces[i] == "INLINE";
        if (pieces[i] != "(" || i == 0 || !names.contains(pieces[i - 1])) continue;
        edited += is_definition ? "PRIVATE const ListedPrime* prime, " : "prime, ";
        is_definition = false;
    }
    return edited;
}

}  // namespace ringmill
