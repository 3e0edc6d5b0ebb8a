#include "go_asm.h"
#include "textflag.h"

// Each function leaves to its twin in Go a processor without AVX, and any
// argument that is out of range. CX is the size of the matrix, and AX a column.

#define CHECK(length) \
	CMPB  ·hasVectors(SB), $0 \
	JEQ   plain               \
	MOVQ  CX, AX              \
	IMULQ CX, AX              \
	CMPQ  AX, length          \
	JGT   plain

// Work out z for as many columns as come in groups of a register's width.
#define PRODUCT(width, MOVE, BROADCAST, sum, a, b, group, cues, store, done) \
group:                                    \
	LEAQ      width(AX), R8               \
	CMPQ      R8, CX                      \
	JGT       done                        \
	VXORPD    X0, X0, X0                  \
	MOVQ      SI, BX                      \
	CMPQ      BX, R9                      \
	JEQ       store                       \
cues:                                     \
	MOVQ      cue_Index(BX), R10          \
	CMPQ      R10, CX                     \
	JCC       outside                     \
	IMULQ     CX, R10                     \
	ADDQ      AX, R10                     \
	MOVE      (DI)(R10*8), a              \
	BROADCAST cue_Intensity(BX), b        \
	VMULPD    a, b, a                     \
	VADDPD    a, sum, sum                 \
	ADDQ      $cue__size, BX              \
	CMPQ      BX, R9                      \
	JNE       cues                        \
store:                                    \
	MOVE      sum, (DX)(AX*8)             \
	MOVQ      R8, AX                      \
	CMPQ      AX, CX                      \
	JLT       group                       \
	VZEROUPPER                            \
	RET                                   \
done:

// func Product(z, m []float64, x []conditioning.Cue)
TEXT ·Product(SB), NOSPLIT, $0-72
	MOVQ   z_len+8(FP), CX
	CHECK(m_len+32(FP))
	MOVQ   z_base+0(FP), DX
	MOVQ   m_base+24(FP), DI
	MOVQ   x_base+48(FP), SI
	MOVQ   x_len+56(FP), R9
	IMULQ  $cue__size, R9
	ADDQ   SI, R9 // the end of x
	XORQ   AX, AX
	CMPQ   CX, $32
	JLT    noeights
	CMPB   ·hasWideVectors(SB), $0
	JEQ    noeights
	PRODUCT(8, VMOVUPD, VBROADCASTSD, Z0, Z1, Z2, eights, eightcues, eightstore, noeights)
	PRODUCT(4, VMOVUPD, VBROADCASTSD, Y0, Y1, Y2, fours, fourcues, fourstore, nofours)
	PRODUCT(2, VMOVUPD, VMOVDDUP, X0, X1, X2, twos, twocues, twostore, notwos)
	PRODUCT(1, VMOVSD, VMOVSD, X0, X1, X2, ones, onecues, onestore, noones)

outside:
	VZEROUPPER

plain:
	JMP ·product(SB)

// Subtract (ui·u)·eta from one register's worth of the row at DI.
#define SUBTRACT(offset, MOVE, ui, eta, a, b) \
	MOVE   offset(SI)(AX*8), a \
	VMULPD ui, a, a            \
	VMULPD eta, a, a           \
	MOVE   offset(DI)(AX*8), b \
	VSUBPD a, b, b             \
	MOVE   b, offset(DI)(AX*8)

// func Subtract(m, u []float64, eta float64)
TEXT ·Subtract(SB), NOSPLIT, $0-56
	MOVQ         u_len+32(FP), CX
	CHECK(m_len+8(FP))
	TESTQ        CX, CX
	JZ           plain
	MOVQ         m_base+0(FP), DI
	MOVQ         u_base+24(FP), SI
	VBROADCASTSD eta+48(FP), Y1
	XORQ         BX, BX  // the row
	MOVQ         CX, R9
	ANDQ         $-4, R9 // the columns that come in fours
	XORQ         R8, R8  // and, with wide registers, in thirty-twos
	CMPQ         CX, $32
	JLT          row
	CMPB         ·hasWideVectors(SB), $0
	JEQ          row
	VBROADCASTSD eta+48(FP), Z1
	MOVQ         CX, R8
	ANDQ         $-32, R8

row:
	MOVQ         (SI)(BX*8), AX
	ADDQ         AX, AX // drops the sign
	JZ           next
	XORQ         AX, AX
	VBROADCASTSD (SI)(BX*8), Y0
	TESTQ        R8, R8
	JNZ          wide

narrow:
	CMPQ AX, R9
	JGE  rest

fours:
	SUBTRACT(0, VMOVUPD, Y0, Y1, Y2, Y3)
	ADDQ $4, AX
	CMPQ AX, R9
	JLT  fours
	CMPQ AX, CX
	JLT  rest

next:
	LEAQ (DI)(CX*8), DI
	INCQ BX
	CMPQ BX, CX
	JLT  row
	VZEROUPPER
	RET

rest:
	TESTQ $2, CX
	JZ    one
	SUBTRACT(0, VMOVUPD, X0, X1, X2, X3)
	ADDQ  $2, AX

one:
	TESTQ $1, CX
	JZ    next
	SUBTRACT(0, VMOVSD, X0, X1, X2, X3)
	JMP   next

wide:
	VBROADCASTSD (SI)(BX*8), Z0

thirtytwos:
	SUBTRACT(0, VMOVUPD, Z0, Z1, Z2, Z3)
	SUBTRACT(64, VMOVUPD, Z0, Z1, Z4, Z5)
	SUBTRACT(128, VMOVUPD, Z0, Z1, Z6, Z7)
	SUBTRACT(192, VMOVUPD, Z0, Z1, Z8, Z9)
	ADDQ $32, AX
	CMPQ AX, R8
	JLT  thirtytwos
	CMPQ AX, CX
	JLT  narrow
	JMP  next

plain:
	JMP ·subtract(SB)
