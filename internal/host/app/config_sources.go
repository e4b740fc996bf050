package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/klaerfall/klaerfall/internal/host/files"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/report/notices"
)

// These numbers are ours.
const (
	maxSources     = 20
	maxSilentAfter = 1000 * time.Hour
)

var officeHours = notices.Hours{From: 8 * 60, Until: 18 * 60}

// Sources are the ways by which files and events arrive, by name.
type Sources map[string]Source

// A Source is some folders, a watcher elsewhere, or a producer of events.
type Source struct {
	// Folders are polled by `klaerfall serve`, each with its subfolders.
	Folders []string `yaml:"folders"`
	// Ignore holds patterns of names in them that are no messages.
	Ignore []string `yaml:"ignore"`
	// Watched says that `klaerfall ingest --watch` reports for this source.
	Watched     bool           `yaml:"watched"`
	Carries     feed.Direction `yaml:"carries"`
	SilentAfter SilentAfter    `yaml:"silent_after"`
	Hours       notices.Hours  `yaml:"hours"`
}

func (s Sources) resolveFolders(dir string) {
	for _, source := range s {
		for i, folder := range source.Folders {
			source.Folders[i] = resolve(dir, folder)
		}
	}
}

// forStack refuses what has no place in the settings of a stack.
func (s Sources) forStack() error {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if len(s[name].Folders) > 0 {
			return fmt.Errorf("sources.%s.folders: a stack sees no folder; write watched: true, and run `klaerfall ingest --watch --source %[1]s` beside them", name)
		}
	}
	return nil
}

func (c *Config) checkSources() error {
	if len(c.Sources) > maxSources {
		return fmt.Errorf("sources: there are more than %d; give one source several folders", maxSources)
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(c.Sources)) {
		s := c.Sources[name]
		switch {
		case name == "" || name == feed.All:
			errs = append(errs, fmt.Errorf("sources.%s: this name is not free; choose another, or set silent_after at the top for all sources together", name))
		case (s.Watched || len(s.Folders) > 0) && c.WatchFrom.IsZero():
			errs = append(errs, fmt.Errorf("sources.%s: without watch_from, every old file in its folders could open a case; set watch_from to the first day that matters", name))
		}
		if err := s.check(); err != nil {
			errs = append(errs, fmt.Errorf("sources.%s.%w", name, err))
		}
	}
	return errors.Join(errs...)
}

func (s Source) check() error {
	switch {
	case !slices.Contains([]feed.Direction{"", feed.Sent, feed.Received, feed.Both, feed.Events}, s.Carries):
		return errors.New("carries: write sent, received, both or events")
	case s.Hours.From > s.Hours.Until:
		return errors.New("hours: they must end on the day on which they begin, such as 06:00-22:00")
	case slices.Contains(s.Folders, ""):
		return errors.New("folders: one is empty; write a path there, or remove it")
	case len(s.Ignore) > 0 && len(s.Folders) == 0:
		return errors.New("ignore: it applies to folders; for a watcher elsewhere, use its flag --ignore")
	}
	if err := files.CheckPatterns(s.Ignore); err != nil {
		return fmt.Errorf("ignore: %w", err)
	}
	return nil
}

func (c *Config) feed() feed.Feed {
	all := maps.Clone(c.Sources)
	if c.SilentAfter > 0 {
		all = Sources{feed.All: {SilentAfter: c.SilentAfter}}
		maps.Copy(all, c.Sources)
	}
	f := feed.Feed{Calendar: calendar.New(c.Holidays...)}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s := all[name]
		hours := cmp.Or(s.Hours, officeHours)
		f.Sources = append(f.Sources, feed.Source{
			Name: name, Carries: cmp.Or(s.Carries, feed.Both), Watched: s.Watched || len(s.Folders) > 0,
			SilentAfter: time.Duration(s.SilentAfter), Hours: calendar.Hours{From: int(hours.From), Until: int(hours.Until)},
		})
	}
	return f
}

// SilentAfter is how much working time may pass without an event before that is an outage. Zero is any.
type SilentAfter time.Duration

// MarshalText is the inverse of UnmarshalText.
func (s SilentAfter) MarshalText() ([]byte, error) { return []byte(time.Duration(s).String()), nil }

// UnmarshalText reads a time such as 30m.
func (s *SilentAfter) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d != 0 && d < feed.MinSilentAfter || d > maxSilentAfter {
		return fmt.Errorf("write a time from %.0fm to %.0fh, such as 30m or 4h, or leave it out", feed.MinSilentAfter.Minutes(), maxSilentAfter.Hours())
	}
	*s = SilentAfter(d)
	return nil
}
