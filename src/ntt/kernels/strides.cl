// As in ../view.hpp.
typedef struct {
    u64 polynomial, element, coefficient;
} Strides;
