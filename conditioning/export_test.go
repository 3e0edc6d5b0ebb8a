package conditioning

import "testing"

// KeepOnly lowers the sizes of a kept record and of a block, for one test.
func KeepOnly(t *testing.T, kept, block int) {
	wasKept, wasLedger, wasBlock := keptNumbers, ledgerNumbers, blockNumbers
	t.Cleanup(func() { keptNumbers, ledgerNumbers, blockNumbers = wasKept, wasLedger, wasBlock })
	keptNumbers, ledgerNumbers, blockNumbers = kept, kept, block
}
