package command

import (
	"io"
	"strings"
	"testing"

	"clutterlab/model/files"
	"clutterlab/model/study"
	"clutterlab/tui/console"
)

func TestViewRefusesBadInputBeforeItNeedsATerminal(t *testing.T) {
	empty := t.TempDir()
	for want, args := range map[string][]string{
		"absent.st: ":        {"absent.st", "builtin:chips"},
		"absent.png: ":       {"builtin:synthetic", "absent.png"},
		empty + ": ":         {"builtin:synthetic", empty},
		"builtin:chips or":   {"builtin:synthetic", "builtin:chops"},
		"--range must be":    {"builtin:synthetic", "builtin:chips", "--range=0"},
		"needs a terminal; ": {"builtin:synthetic", "builtin:chips"},
	} {
		var message strings.Builder
		status := run(&root{}, append([]string{"tcr", "view"}, args...), &console.Console{
			Context: t.Context(), Out: io.Discard, Err: &message, Files: files.Disk, Lab: study.New(files.Disk, study.Local),
		})
		if status != statusBadInput || !strings.Contains(message.String(), want) {
			t.Errorf("%v gave status %d and %q, want %q", args, status, message.String(), want)
		}
	}
}
