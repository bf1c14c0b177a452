package server

import (
	"errors"

	"golang.org/x/crypto/ssh"
)

// TeacherName is the user name under which only a teacher's key is taken. It makes a client that holds several keys
// go on to that one.
const TeacherName = "teacher"

// Access says who is let in. The zero value admits no one.
type Access struct {
	Public   bool // Anyone, with or without a key.
	Users    KeyFile
	Teachers KeyFile
}

// identity is what a client has proved.
type identity struct {
	fingerprint string // Empty without a key.
	teacher     bool
}

func (who identity) permissions() *ssh.Permissions {
	return &ssh.Permissions{ExtraData: map[any]any{identity{}: who}}
}

func identityOf(conn *ssh.ServerConn) identity {
	who, _ := conn.Permissions.ExtraData[identity{}].(identity)
	return who
}

var errNotListed = errors.New("the key is not listed")

func (a Access) config() *ssh.ServerConfig {
	const mostKeysOffered = 20
	reserved := func(conn ssh.ConnMetadata) bool { return a.Teachers != "" && conn.User() == TeacherName }
	anyone := func(conn ssh.ConnMetadata) (*ssh.Permissions, error) {
		if reserved(conn) {
			return nil, errNotListed
		}
		return identity{}.permissions(), nil
	}
	config := &ssh.ServerConfig{
		ServerVersion: version, MaxAuthTries: mostKeysOffered,
		PublicKeyCallback: func(conn ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			who := identity{ssh.FingerprintSHA256(key), a.Teachers.admits(key)}
			if who.teacher || !reserved(conn) && (a.Public || a.Users.admits(key)) {
				return who.permissions(), nil
			}
			return nil, errNotListed
		},
	}
	switch {
	case a.Public && a.Teachers == "":
		config.NoClientAuth, config.NoClientAuthCallback = true, anyone
	case a.Public:
		// A client that is let in unasked never shows its key. So keys come first, and then a quiz of no questions.
		config.KeyboardInteractiveCallback = func(conn ssh.ConnMetadata, _ ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
			return anyone(conn)
		}
	}
	return config
}
