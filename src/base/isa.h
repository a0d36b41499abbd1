/* Choosing the instruction set at run time. */
#ifndef SHOAL_BASE_ISA_H
#define SHOAL_BASE_ISA_H

typedef enum shoal_isa_id { SHOAL_ISA_SCALAR, SHOAL_ISA_NEON, SHOAL_ISA_AVX2 } shoal_isa_id;

/* The best set that this CPU and SHOAL_ISA allow. AVX2 implies BMI1, BMI2 and POPCNT. */
shoal_isa_id shoal_chosen_isa(void);

#endif
