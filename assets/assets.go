// Package assets is the data that is built into the program.
package assets

import "embed"

// Scenarios holds the built-in scenarios, as scenarios/NAME.toml.
//
//go:embed scenarios/*.toml
var Scenarios embed.FS

// Lessons holds the built-in lessons, as lessons/NN-NAME.toml.
//
//go:embed lessons/*.toml
var Lessons embed.FS
