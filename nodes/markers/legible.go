package markers

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// spellings are for the Latin letters and signs that are not an ASCII letter with an accent.
var spellings = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "Æ", "Ae", "œ", "oe", "Œ", "Oe", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D",
	"ð", "d", "Ð", "D", "þ", "th", "Þ", "Th", "ı", "i", "’", "'", "‘", "'", "“", `"`, "”", `"`, "–", "-", "—", "-",
)

// legible returns a text as one line of ASCII. RViz draws text byte by byte, and leaves a gap for any other byte.
// Accents are dropped, and a letter of another script becomes a question mark.
func legible(text string) string {
	const maxLength = 100
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		case unicode.IsSpace(r) || unicode.IsControl(r):
			return ' '
		case r > unicode.MaxASCII:
			return '?'
		}
		return r
	}, spellings.Replace(norm.NFKD.String(text)))
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxLength {
		return text[:maxLength] + "..."
	}
	return text
}

// hasLegibleLetters reports whether RViz can show any letter or digit of a name.
func hasLegibleLetters(name string) bool {
	return strings.ContainsFunc(legible(name), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// inWords turns a constant such as keep_out into words.
func inWords(constant string) string { return strings.ReplaceAll(constant, "_", " ") }
