#include "textflag.h"

// Subtract (ui·u)·eta from one register's worth of the row at DI, from column AX on.
#define STEP(offset, ui, eta, a, b) \
	VMULPD  offset(SI)(AX*8), ui, a \
	VMULPD  eta, a, a               \
	VMOVUPD offset(DI)(AX*8), b     \
	VSUBPD  a, b, b                 \
	VMOVUPD b, offset(DI)(AX*8)

// func subtractVectors(m, u []float64, eta float64, wide bool)
TEXT ·subtractVectors(SB), NOSPLIT, $0-57
	MOVQ         m_base+0(FP), DI
	MOVQ         u_base+24(FP), SI
	MOVQ         u_len+32(FP), CX
	VBROADCASTSD eta+48(FP), Y1
	MOVQ         CX, R9
	ANDQ         $-4, R9 // the columns that come in fours
	XORQ         R8, R8  // and, with wide registers, in thirty-twos
	XORQ         BX, BX  // the row
	CMPB         wide+56(FP), $0
	JEQ          row
	VBROADCASTSD eta+48(FP), Z1
	MOVQ         CX, R8
	ANDQ         $-32, R8

row:
	XORQ         AX, AX
	VBROADCASTSD (SI)(BX*8), Y0
	TESTQ        R8, R8
	JZ           fours
	VBROADCASTSD (SI)(BX*8), Z0

thirtytwos:
	STEP(0, Z0, Z1, Z2, Z3)
	STEP(64, Z0, Z1, Z4, Z5)
	STEP(128, Z0, Z1, Z6, Z7)
	STEP(192, Z0, Z1, Z8, Z9)
	ADDQ $32, AX
	CMPQ AX, R8
	JLT  thirtytwos
	JMP  more

fours:
	STEP(0, Y0, Y1, Y2, Y3)
	ADDQ $4, AX

more:
	CMPQ AX, R9
	JLT  fours
	LEAQ (DI)(CX*8), DI
	INCQ BX
	CMPQ BX, CX
	JLT  row
	VZEROUPPER
	RET
