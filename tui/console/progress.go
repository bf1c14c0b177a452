package console

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

const (
	progressInterval = 100 * time.Millisecond
	progressWidth    = 20
)

// Progress is a line on standard error that shows how far long work has come. It is silent off a terminal,
// and safe for concurrent use.
type Progress struct {
	console      *Console
	mutex        sync.Mutex
	stage        string
	began, drawn time.Time
}

// Progress returns a progress line. The caller clears it when the work ends.
func (c *Console) Progress() *Progress { return &Progress{console: c} }

// Report shows that done of total parts of a stage are complete, with the time left and an optional remark.
func (p *Progress) Report(stage string, done, total int, remark string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	if stage != p.stage {
		p.stage, p.began = stage, now
	}
	if total <= 0 || now.Sub(p.drawn) < progressInterval {
		return
	}
	p.drawn = now
	done = min(done, total)
	filled := progressWidth * done / total
	line := fmt.Sprintf("%s [%-*s] %d/%d", stage, progressWidth, strings.Repeat("=", filled), done, total)
	if spent := now.Sub(p.began); done > 0 && spent > time.Second {
		left := time.Duration(float64(spent) * float64(total-done) / float64(done))
		line += fmt.Sprintf(", %s left", left.Round(time.Second))
	}
	p.draw(line + "  " + remark)
}

// Clear removes the line.
func (p *Progress) Clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.draw("")
}

func (p *Progress) draw(line string) {
	if p.console.Live {
		// Wrapping is off meanwhile, so that a long line cannot scroll a narrow terminal.
		_, _ = fmt.Fprintf(p.console.Err, "\r\x1b[?7l%s\x1b[K\x1b[?7h", strings.TrimSpace(line))
	}
}
