package rankone

import "testing"

func TestOlderProcessors(t *testing.T) {
	defer func(narrow, wide bool) { hasVectors, hasWideVectors = narrow, wide }(hasVectors, hasWideVectors)
	hasWideVectors = false
	t.Run("without AVX-512", TestEverySizeMatchesTheDefinition)
	hasVectors = false
	t.Run("without AVX", TestEverySizeMatchesTheDefinition)
}
