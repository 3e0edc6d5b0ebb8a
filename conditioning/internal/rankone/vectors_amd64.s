#include "textflag.h"

// Subtract Y0 times four of u, from column AX on, from the row at DI.
#define FOUR(offset, Ya, Yb) \
	VMULPD  offset(SI)(AX*8), Y0, Ya \
	VMOVUPD offset(DI)(AX*8), Yb     \
	VSUBPD  Ya, Yb, Yb               \
	VMOVUPD Yb, offset(DI)(AX*8)

// func subtractVectors(m, u []float64)
TEXT ·subtractVectors(SB), NOSPLIT, $0-48
	MOVQ m_base+0(FP), DI
	MOVQ u_base+24(FP), SI
	MOVQ u_len+32(FP), CX
	MOVQ CX, R8
	ANDQ $-16, R8 // the columns that come in sixteens
	MOVQ CX, R9
	ANDQ $-4, R9  // and in fours
	XORQ BX, BX   // the row

row:
	VBROADCASTSD (SI)(BX*8), Y0
	XORQ         AX, AX
	TESTQ        R8, R8
	JZ           fours

sixteens:
	FOUR(0, Y1, Y2)
	FOUR(32, Y3, Y4)
	FOUR(64, Y5, Y6)
	FOUR(96, Y7, Y8)
	ADDQ $16, AX
	CMPQ AX, R8
	JLT  sixteens

fours:
	CMPQ AX, R9
	JGE  next
	FOUR(0, Y1, Y2)
	ADDQ $4, AX
	JMP  fours

next:
	LEAQ (DI)(CX*8), DI
	INCQ BX
	CMPQ BX, CX
	JLT  row
	VZEROUPPER
	RET
