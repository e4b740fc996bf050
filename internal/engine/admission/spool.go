package admission

import (
	"bytes"
	"io"
	"os"
)

// A spool keeps what is written to it: in memory while it is small, and
// otherwise in a temporary file.
type spool struct {
	head bytes.Buffer
	file *os.File
	size int64
}

func (s *spool) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	if s.size <= maxInline {
		return s.head.Write(p)
	}
	if s.file == nil {
		var err error
		if s.file, err = os.CreateTemp("", "klaerfall-*.edi"); err != nil {
			return 0, err
		}
		// Where an open file can be unlinked, not even a crash leaves it behind.
		_ = os.Remove(s.file.Name())
		if _, err := s.head.WriteTo(s.file); err != nil {
			return 0, err
		}
	}
	return s.file.Write(p)
}

func (s *spool) reader() io.ReadSeeker {
	if s.file == nil {
		return bytes.NewReader(s.head.Bytes())
	}
	return io.NewSectionReader(s.file, 0, s.size)
}

func (s *spool) Close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
