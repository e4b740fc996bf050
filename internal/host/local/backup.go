package local

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/port/table/embedded"
)

// A backup is a folder with the data directory's parts. This file is written last, and vouches for the others.
const contentsFile = "backup.json"

type contents struct {
	TakenAt time.Time `json:"taken_at"`
	// Files holds the SHA-256 of each, by its path.
	Files map[string]string `json:"files"`
}

// Backup copies the data of a deployment that is not running to a new folder.
func Backup(c app.Config, to string, now time.Time) (err error) {
	if _, err := os.Stat(filepath.Join(c.Data, tableDir)); err != nil {
		return fmt.Errorf("there is nothing to back up in %s: %w", c.Data, errors.Unwrap(err))
	}
	table, err := embedded.Open(filepath.Join(c.Data, tableDir))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, table.Close()) }()
	if err := os.Mkdir(to, 0o700); err != nil {
		return fmt.Errorf("%w; name a folder that is not there yet, within one that is", err)
	}
	if err := table.Copy(filepath.Join(to, tableDir)); err != nil {
		return err
	}
	err = errors.Join(
		copyMissing(to, c.Data, objectKeyFile), copyMissing(to, c.Data, blobsDir), copyMissing(to, registerHome(c), registerDir),
	)
	if err != nil {
		return err
	}
	sums, err := sumFiles(to)
	if err != nil {
		return err
	}
	text, _ := json.Marshal(contents{now.UTC(), sums}) // a time from the clock, and strings
	return maybe.WriteFile(filepath.Join(to, contentsFile), text, 0o600)
}

// Restore puts a backup in place of the data. The table that was there is moved
// aside, and the register only gains entries, so that no erasure is forgotten.
func Restore(c app.Config, from string) (takenAt time.Time, aside string, _ error) {
	takenAt, err := checkBackup(from)
	if err != nil {
		return takenAt, "", err
	}
	if err := os.MkdirAll(c.Data, 0o700); err != nil {
		return takenAt, "", err
	}
	theirs, _ := os.ReadFile(filepath.Join(from, objectKeyFile)) // checkBackup has read it
	if ours, err := os.ReadFile(filepath.Join(c.Data, objectKeyFile)); err == nil && string(ours) != string(theirs) {
		return takenAt, "", fmt.Errorf("%s belongs to another deployment than the backup, since its %s differs; restore into an empty data directory", c.Data, objectKeyFile)
	}
	table := filepath.Join(c.Data, tableDir)
	lock, err := embedded.Lock(table)
	if err != nil {
		return takenAt, "", err
	}
	defer lock.Close()

	// The new home comes first. If we stop after it, whichever table is there holds its sending.
	home := rand.Text()
	stage := filepath.Join(c.Data, "restoring-"+home)
	defer os.RemoveAll(stage)
	err = errors.Join(
		copyMissing(stage, from, tableDir), copyMissing(c.Data, from, objectKeyFile), copyMissing(c.Data, from, blobsDir), copyMissing(registerHome(c), from, registerDir),
	)
	if err == nil {
		err = maybe.WriteFile(filepath.Join(c.Data, homeFile), []byte(home), 0o600)
	}
	if aside = table + "-replaced-" + strings.ToLower(home[:6]); err == nil {
		err = os.Rename(table, aside)
	}
	if err == nil {
		err = os.Rename(filepath.Join(stage, tableDir), table)
	}
	return takenAt, aside, err
}

func checkBackup(dir string) (time.Time, error) {
	var want contents
	text, err := os.ReadFile(filepath.Join(dir, contentsFile))
	if err != nil || json.Unmarshal(text, &want) != nil || want.Files[objectKeyFile] == "" {
		return want.TakenAt, fmt.Errorf("%s is no finished backup, since it has no readable %s; name a folder that `klaerfall backup` has written", dir, contentsFile)
	}
	got, err := sumFiles(dir)
	if err != nil {
		return want.TakenAt, err
	}
	for _, name := range slices.Sorted(maps.Keys(want.Files)) {
		if got[name] != want.Files[name] {
			return want.TakenAt, fmt.Errorf("%s in the backup is missing or damaged, and nothing was changed; use another copy", name)
		}
	}
	return want.TakenAt, nil
}

func sumFiles(dir string) (map[string]string, error) {
	sums := map[string]string{}
	return sums, eachFile(dir, ".", func(name string, content io.Reader) error {
		sum := sha256.New()
		_, err := io.Copy(sum, content)
		sums[name] = fmt.Sprintf("%x", sum.Sum(nil))
		return err
	})
}

// copyMissing copies a file or a folder that is within from, if it is there, and replaces nothing.
func copyMissing(to, from, part string) error {
	if _, err := os.Stat(filepath.Join(from, part)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return eachFile(from, part, func(name string, content io.Reader) error {
		path := filepath.Join(to, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			return nil
		} else if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
			_ = os.Remove(path) // or the next attempt would take it for whole
		}
		return err
	})
}

func eachFile(dir, part string, visit func(name string, content io.Reader) error) error {
	files := os.DirFS(dir)
	return fs.WalkDir(files, part, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		return visit(name, file)
	})
}
