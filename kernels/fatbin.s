# The smoke kernel, in the section where nvcc would put it, so that tools find it.
.section .nv_fatbin, "a"
.balign 8
.globl smoke_fatbin
.hidden smoke_fatbin
smoke_fatbin: .incbin "smoke.fatbin"

.section .note.GNU-stack, ""
