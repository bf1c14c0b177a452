package server

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"clutterlab/tui/canvas"
)

// Model is a full-screen program that changes in place, and draws only when it is asked for a frame.
type Model interface {
	Init() tea.Cmd
	Update(tea.Msg) (tea.Model, tea.Cmd)
	// Frame returns the screen, which must not be drawn on again.
	Frame() canvas.Canvas
}

const (
	enter = ansi.SetModeAltScreenSaveCursor + ansi.ResetModeTextCursorEnable + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr + ansi.RequestBackgroundColor
	restore = ansi.ResetStyle + ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseButtonEvent + ansi.ResetModeBracketedPaste +
		ansi.SetModeAutoWrap + ansi.ResetModeAltScreenSaveCursor + ansi.SetModeTextCursorEnable
)

// Show runs a program on the client's terminal, which it must have, until the program quits or the session ends.
// It leaves the terminal as it found it.
//
// Bubble Tea runs the events, but not the screen. Its renderer would parse each frame back into cells, wake
// 120 times a second, and hold up the events while a client is slow to read.
func (s *Session) Show(model Model) error {
	ctx, stop := context.WithCancel(s.Context)
	defer stop()
	const clipboardFlushes = 10 // A second: all that its ticker is left to do.
	p := &painter{model: model, changed: make(chan struct{}, 1), frames: make(chan canvas.Canvas, 1)}
	program := tea.NewProgram(p,
		tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithoutRenderer(), tea.WithFPS(clipboardFlushes),
		tea.WithInput(nil), tea.WithOutput(s.Out), tea.WithEnvironment([]string{}),
		tea.WithColorProfile(colorprofile.TrueColor), // To detect one, it would read the server's terminfo.
	)
	s.drawing.Store(true)
	if _, err := io.WriteString(s.Out, enter); err != nil {
		return context.Canceled
	}
	var helpers sync.WaitGroup
	for _, help := range []func(){
		func() { s.sendKeys(ctx, program) }, func() { s.sendSizes(ctx, program) }, func() { p.paint(ctx, program, s.Out) },
	} {
		helpers.Go(func() {
			defer s.conn.contain(s.end)
			help()
		})
	}
	_, err := program.Run()
	stop()
	helpers.Wait()
	_, _ = io.WriteString(s.Out, restore) // A failure ends the session.
	if err != nil && s.Context.Err() == nil {
		s.conn.log.Error("panic", "error", err) // Bubble Tea has printed the stack.
		s.end(errFault)
	}
	return s.Context.Err()
}

// painter is a model whose frames are drawn only as fast as its client takes them.
type painter struct {
	model   Model
	changed chan struct{}
	frames  chan canvas.Canvas
	resized atomic.Bool // The terminal may have moved or lost its text since the last frame.
}

type frameWanted struct{}

func (p *painter) Init() tea.Cmd { return p.model.Init() }

func (p *painter) View() tea.View { return tea.View{} }

func (p *painter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch given := msg.(type) {
	case frameWanted:
		p.frames <- p.model.Frame()
		return p, nil
	case tea.WindowSizeMsg: // Bubble Tea's own first one is of no terminal, and may come after the client's.
		return p, nil
	case window:
		p.resized.Store(true)
		msg = tea.WindowSizeMsg{Width: given.columns, Height: given.rows}
	}
	_, command := p.model.Update(msg)
	signal(p.changed)
	return p, command
}

// paint sends what differs from one frame to the next, until ctx ends.
func (p *painter) paint(ctx context.Context, program *tea.Program, out io.Writer) {
	const (
		gathering      = 2 * time.Millisecond // The events that follow one key make one frame.
		leastInterval  = 16 * time.Millisecond
		cellsPerSecond = 400_000 // A larger window has fewer frames, and so no larger share of the server.
	)
	var (
		shown   canvas.Canvas
		changes []byte
		due     time.Time
	)
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.changed:
		}
		time.Sleep(max(gathering, time.Until(due)))
		select {
		case <-p.changed:
		default:
		}
		if p.resized.Swap(false) {
			shown = canvas.Canvas{}
		}
		program.Send(frameWanted{})
		select {
		case <-ctx.Done():
			return
		case frame := <-p.frames:
			if changes, shown = frame.AppendChanges(changes[:0], shown), frame; len(changes) > 0 {
				due = time.Now().Add(max(leastInterval, time.Duration(frame.W*frame.H)*time.Second/cellsPerSecond))
				_, _ = out.Write(changes) // A failure ends the session.
			}
		}
	}
}
