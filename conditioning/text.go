package conditioning

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// plain undoes what word processors and PDFs do to typed text.
func plain(text string) string {
	return norm.NFC.String(strings.Map(plainRune, primes.Replace(text)))
}

var primes = strings.NewReplacer("″", "''", "‴", "'''")

func plainRune(r rune) rune {
	switch {
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case strings.ContainsRune("’‘′ʼʹ´", r):
		return '\''
	case r >= '！' && r <= '～': // the full-width copy of ASCII
		return r - '！' + '!'
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Cf, r): // byte-order marks, zero-width spaces
		return -1
	}
	return r
}

func cleanName(name string) string { return strings.Join(strings.Fields(plain(name)), " ") }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

func splitLines(text string) []string { return strings.Split(lineEnds.Replace(text), "\n") }
