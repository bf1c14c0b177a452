// Package models holds the trained detectors. Each file carries the command that made it, and its data's credit.
package models

import "embed"

// Files holds NAME.safetensors for each model builtin:NAME.
//
//go:embed *.safetensors
var Files embed.FS
