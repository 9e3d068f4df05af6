// Hands the next steps' multipliers to launches whose arguments are fixed. An upload would make the host wait.

typedef struct {
    u8 each[STEPS];
} Multipliers;

KERNEL void set_multipliers(BUFFER(Multipliers, multipliers), VALUE(Multipliers, values)) {
    BIND(multipliers);
    *multipliers = values;
}
