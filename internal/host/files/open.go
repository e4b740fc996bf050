package files

import (
	"compress/flate"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Open returns the file's content, or says why it cannot be read.
func (f File) Open() (io.ReadCloser, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	file, err := os.Open(f.Name)
	if err != nil {
		return nil, err
	}
	return Unpack(f.Name, file)
}

// Unpack returns content itself or, if its name ends in .gz, what is packed in it. It takes over closing it.
func Unpack(name string, content io.ReadCloser) (io.ReadCloser, error) {
	if !strings.EqualFold(path.Ext(name), ".gz") {
		return content, nil
	}
	packed, err := gzip.NewReader(content)
	if err != nil {
		return nil, errors.Join(damaged(err), content.Close())
	}
	return unpacking{packed, content}, nil
}

// ErrDamaged means that a .gz file is none, or not a whole one. Reading the same bytes again cannot help.
var ErrDamaged = errors.New("it is not a whole gzip file; fetch or pack it again")

type unpacking struct {
	packed *gzip.Reader
	io.Closer
}

func (u unpacking) Read(p []byte) (int, error) {
	n, err := u.packed.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

// damaged leaves an error of the disk or the network as it is.
func damaged(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || slices.Contains([]error{gzip.ErrHeader, gzip.ErrChecksum, io.ErrUnexpectedEOF, io.EOF}, err) {
		return ErrDamaged
	}
	return err
}

// Cause returns an error's text without the file's name, which its reader has before them.
func Cause(err error) string {
	switch failed, ok := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, ErrDamaged):
		return ErrDamaged.Error()
	case errors.Is(err, fs.ErrPermission):
		return "permission denied; let the account that runs Klärfall read it"
	case ok:
		return failed.Err.Error()
	}
	return err.Error()
}

// IsMail tells a mail from an EDIFACT file by its name.
func IsMail(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".eml")
}
