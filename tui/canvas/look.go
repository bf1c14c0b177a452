package canvas

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
)

// Look is what a terminal can show, and how its user likes pictures.
type Look struct {
	Profile colorprofile.Profile
	Light   bool // The background is light.
	ASCII   bool
	Map     ColourMap
}

// ColourMap is how a picture's values become colours.
type ColourMap int

// The colour maps, in the order of ColourMaps.
const (
	WhiteHot ColourMap = iota
	BlackHot
	Ember
)

// ColourMaps names the colour maps.
var ColourMaps = []string{"white-hot", "black-hot", "ember"}

// Detect returns the look of the terminal that an environment describes.
func Detect(environ []string) Look {
	env := uv.Environ(environ)
	locale := strings.ToLower(cmp.Or(env.Getenv("LC_ALL"), env.Getenv("LC_CTYPE"), env.Getenv("LANG"), "utf"))
	term := env.Getenv("TERM")
	return Look{
		Profile: colorprofile.Env(environ),
		Light:   strings.HasSuffix(env.Getenv("COLORFGBG"), ";15") || strings.HasSuffix(env.Getenv("COLORFGBG"), ";7"),
		ASCII:   !strings.Contains(locale, "utf") || term == "linux" || term == "dumb" || strings.HasPrefix(term, "vt"),
	}
}

var spelled = strings.NewReplacer(
	"β", "beta", "γ", "gamma", "μ", "mu", "σ", "sigma", "λ", "lambda", "Λ", "Lambda", "Δ", "d",
	"₀", "0", "₁", "1", "₂", "2", "²", "^2", "°", "deg", "±", "+-", "×", "x", "−", "-", "–", "-", "—", "-",
	"≈", "~", "≤", "<=", "≥", ">=", "…", "..", "·", "|", "√", "sqrt ", "∞", "inf", "’", "'", "“", `"`, "”", `"`,
	"←→", "left/right", "↑↓", "up/down", "←", "<", "→", ">", "↑", "^", "↓", "v", "‹", "<", "›", ">", "▸", ">",
	"✓", "+", "✗", "x", "●", "o", "•", "o", "○", "o", "◆", "@", "▪", "#", "▴", "^", "▾", "v", "□", "&",
	"─", "-", "━", "=", "╌", "-", "│", "|", "┃", "|", "┆", ":", "█", "#", "▒", ":", "░", ".",
	"╭", "+", "╮", "+", "╰", "+", "╯", "+", "┌", "+", "┐", "+", "└", "+", "┘", "+", "┤", "+", "┬", "+", "┼", "+",
)

// Spell returns text as this terminal shows it: unchanged, or with symbols spelled out in ASCII.
func (l Look) Spell(text string) string {
	if !l.ASCII {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r > '~' {
			return '?'
		}
		return r
	}, spelled.Replace(text))
}
