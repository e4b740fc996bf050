package facts

import "slices"

// A chunk leaves room in its commit for the event, its runs and their records.
const (
	chunkItems = 76
	chunkBytes = 512 << 10
)

// A Chunker cuts a fold's entries into pieces that each fit one commit.
type Chunker struct {
	// Full is called with each piece but the last.
	Full func([]Entry) error

	entries  []Entry
	subjects []Subject
	size     int
}

// Add takes the next entry.
func (c *Chunker) Add(e Entry) error {
	entry, err := e.stored()
	if err != nil {
		return err
	}
	e.Value = entry.Value

	// Each subject costs its head, its tie to the event, and perhaps a task that rouses its watchers.
	items := len(c.entries) + 1 + 3*(len(c.subjects)+1)
	if items > chunkItems || c.size+len(entry.Value) > chunkBytes {
		if err := c.Full(c.entries); err != nil {
			return err
		}
		*c = Chunker{Full: c.Full}
	}
	c.entries = append(c.entries, e)
	c.size += len(entry.Value)
	if !slices.Contains(c.subjects, e.Subject) {
		c.subjects = append(c.subjects, e.Subject)
	}
	return nil
}

// Rest returns the last piece.
func (c *Chunker) Rest() []Entry { return c.entries }

// Subjects returns the subjects that need a round after entries were applied,
// in the order of their first mention.
func Subjects(entries []Entry) []Subject {
	var subjects []Subject
	for _, e := range entries {
		if !e.Auxiliary && !slices.Contains(subjects, e.Subject) {
			subjects = append(subjects, e.Subject)
		}
	}
	return subjects
}
