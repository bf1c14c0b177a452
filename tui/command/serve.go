package command

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/adrg/xdg"
	"golang.org/x/crypto/ssh"

	"clutterlab/model/files"
	"clutterlab/model/lesson"
	"clutterlab/model/study"
	"clutterlab/tui/console"
	"clutterlab/tui/server"
)

type serveCommand struct {
	Listen         string `default:"127.0.0.1:2222" placeholder:"ADDR" help:"Where to listen (${default}). :2222 is every interface."`
	HostKey        string `placeholder:"FILE" help:"The server's private key, made if absent. By default, clutterlab/host_key in your configuration folder."`
	AuthorizedKeys string `xor:"who" placeholder:"FILE" help:"The public keys that are let in. By default, ~/.ssh/authorized_keys."`
	Public         bool   `xor:"who" help:"Let anyone in."`
	Data           string `placeholder:"DIR" help:"A folder that users may read. Without it they have only the built-ins."`
	Teacher        string `placeholder:"KEYFILE" help:"The public key of a teacher, whose screen everyone else can follow."`
	Lessons        string `placeholder:"DIR" help:"Offer the lessons in this folder, in place of the built-in ones."`
	Advertise      string `placeholder:"HOST:PORT" help:"How users reach the server, if through a tunnel or by another name."`

	MaxUsers         int           `group:"Limits" default:"100" placeholder:"N" help:"Sessions at once (${default})."`
	MaxPerAddress    int           `group:"Limits" default:"60" placeholder:"N" help:"Sessions at once from one address (${default})."`
	MaxRate          int           `group:"Limits" default:"300" placeholder:"N" help:"New connections a minute from one address (${default})."`
	MaxTrials        int           `group:"Limits" default:"200000" placeholder:"N" help:"Trials of one simulation (${default})."`
	MaxScenario      int64         `group:"Limits" default:"128" placeholder:"MIB" help:"Memory for one scenario, and the size of one file (${default})."`
	MaxMemory        int64         `group:"Limits" default:"768" placeholder:"MIB" help:"Memory for everyone together (${default})."`
	HandshakeTimeout time.Duration `group:"Limits" default:"30s" placeholder:"TIME" help:"Time to sign in (${default})."`
	IdleTimeout      time.Duration `group:"Limits" default:"1h" placeholder:"TIME" help:"Time without a key (${default})."`
	StallTimeout     time.Duration `group:"Limits" default:"30s" placeholder:"TIME" help:"Time that a client may leave its output unread (${default})."`
}

// Help is the long text of --help.
func (*serveCommand) Help() string {
	return `Each connection gets its own workbench, or runs one command such as roc. No one gets a shell, forwarding or file transfer, writes to this disk, or reads outside --data.

Examples:

  clutterlab serve                # for your own keys, from this machine
  clutterlab serve --listen :2222 --data frames
  clutterlab serve --listen :2222 --public --teacher ~/.ssh/id_ed25519.pub`
}

// Validate refuses flags that make no sense.
func (cmd *serveCommand) Validate() error {
	const mostMebibytes = 1 << 30
	switch {
	case min(cmd.MaxUsers, cmd.MaxPerAddress, cmd.MaxRate) < 1 || max(cmd.MaxUsers, cmd.MaxPerAddress) > 1e6:
		return errors.New("--max-users, --max-per-address and --max-rate must be above 0, and the first two at most a million")
	case cmd.MaxTrials < 1:
		return errors.New("--max-trials must be above 0")
	case cmd.MaxScenario < 1 || cmd.MaxMemory < 2*cmd.MaxScenario || max(cmd.MaxMemory, cmd.MaxScenario) > mostMebibytes:
		return errors.New("--max-scenario must be above 0, and --max-memory at least twice as much, both in MiB")
	case min(cmd.HandshakeTimeout, cmd.IdleTimeout, cmd.StallTimeout) <= 0:
		return errors.New("--handshake-timeout, --idle-timeout and --stall-timeout must be above 0, such as 90s or 2h")
	}
	if _, _, err := net.SplitHostPort(cmp.Or(cmd.Advertise, ":22")); err != nil {
		return fmt.Errorf("--advertise must be HOST:PORT, such as lab.example.org:2222, got %q", cmd.Advertise)
	}
	return nil
}

// Run serves until it is interrupted.
func (cmd *serveCommand) Run(c *console.Console) error {
	log := slog.New(slog.NewTextHandler(c.Err, nil))
	access, err := cmd.access(log)
	if err != nil {
		return err
	}
	keyPath := cmp.Or(cmd.HostKey, filepath.Join(xdg.ConfigHome, "clutterlab", "host_key"))
	key, err := server.HostKey(keyPath)
	if err != nil {
		return err
	}
	offered := files.Nothing
	if cmd.Data != "" {
		confined, err := files.Confine(cmd.Data, cmd.MaxScenario<<20, keyPath)
		if err != nil {
			return files.Named("--data", err)
		}
		defer confined.Close()
		offered = confined
	}
	h := &host{lab: study.New(offered, cmd.labLimits()), advertised: cmd.Advertise}
	if cmd.Lessons != "" {
		if h.lessons, err = lesson.Load(c.Files, cmd.Lessons); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", cmd.Listen)
	if err != nil {
		return fmt.Errorf("%w; give --listen another HOST:PORT", err)
	}
	// Frames are short-lived garbage. The collector may leave them longer, except near the limit.
	const garbagePercent = 200
	defer debug.SetGCPercent(debug.SetGCPercent(garbagePercent))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(cmd.MaxMemory << 20))
	cmd.announce(c, listener.Addr().(*net.TCPAddr), access, key.PublicKey())
	(&server.Server{HostKey: key, Access: access, Log: log, Handle: h.serve, Keyed: h.lab.Keyed, Limits: server.Limits{
		Users: cmd.MaxUsers, PerAddress: cmd.MaxPerAddress, Rate: cmd.MaxRate,
		Handshake: cmd.HandshakeTimeout, Idle: cmd.IdleTimeout, Stall: cmd.StallTimeout,
	}}).Serve(c.Context, listener)
	log.Info("stopped")
	return nil
}

// labLimits leaves a third of the memory for sessions, small scenarios and the collector.
func (cmd *serveCommand) labLimits() study.Limits {
	total := cmd.MaxMemory << 20 * 2 / 3
	return study.Limits{
		Memory: cmd.MaxScenario << 20, Cache: total / 3, Total: total,
		Trials: cmd.MaxTrials, TailTrials: max(cmd.MaxTrials/4, 1), // The far tail's cost more, and run one job at a time.
	}
}

// access returns who is let in, once it has found that each file of keys admits someone.
func (cmd *serveCommand) access(log *slog.Logger) (server.Access, error) {
	access := server.Access{Public: cmd.Public, Teachers: server.KeyFile(cmd.Teacher)}
	if !cmd.Public {
		access.Users = server.KeyFile(cmp.Or(cmd.AuthorizedKeys, filepath.Join(xdg.Home, ".ssh", "authorized_keys")))
	}
	check := func(file server.KeyFile, advice string) error {
		if file == "" {
			return nil
		}
		_, skipped, err := file.Read()
		if err != nil {
			return fmt.Errorf("%w; %s", err, advice)
		}
		for _, reason := range skipped {
			log.Warn("a key line admits no one", "reason", reason)
		}
		return nil
	}
	return access, cmp.Or(
		check(access.Users, "list public keys there or in --authorized-keys FILE, or let anyone in with --public"),
		check(access.Teachers, "give --teacher a public key, such as ~/.ssh/id_ed25519.pub"),
	)
}

func (cmd *serveCommand) announce(c *console.Console, listening *net.TCPAddr, access server.Access, key ssh.PublicKey) {
	address := listening.String()
	if name, err := os.Hostname(); err == nil && listening.IP.IsUnspecified() {
		address = net.JoinHostPort(name, fmt.Sprint(listening.Port))
	}
	address = cmp.Or(cmd.Advertise, address)
	line := func(label, text string) { c.Printf("%-9s %s\n", label, files.Printable(text)) }
	line("Connect", sshCommand("", address))
	if access.Teachers != "" {
		line("Teach", sshCommand(server.TeacherName+"@", address))
	}
	line("Host key", ssh.FingerprintSHA256(key))
	who := "the keys in " + string(access.Users)
	if access.Public {
		who = "anyone"
	}
	if listening.IP.IsLoopback() {
		who += fmt.Sprintf(", from this machine (--listen :%d for others)", listening.Port)
	}
	line("Admits", who)
	line("Offers", "the built-ins"+map[bool]string{true: ", and the files in " + cmd.Data}[cmd.Data != ""])
}

// sshCommand returns the command that reaches HOST:PORT. The user is empty, or ends in @.
func sshCommand(user, address string) string {
	name, port, _ := net.SplitHostPort(address) // Every address has been checked, or comes from a socket.
	if port == "22" {
		return shellescape.QuoteCommand([]string{"ssh", user + name})
	}
	return shellescape.QuoteCommand([]string{"ssh", "-p", port, user + name})
}
