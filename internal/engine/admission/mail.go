package admission

import (
	"errors"
	"fmt"
	"io"

	"github.com/klaerfall/klaerfall/internal/market/letter"
	"github.com/klaerfall/klaerfall/internal/record/canon"
	"github.com/klaerfall/klaerfall/internal/record/event"
)

// mailSource is the source in a mail's identity, so that it is one event by whichever way it comes.
const mailSource = "mail"

// OpenMail is [Door.OpenFile] for a mail. What is stored is the event that it comes down to.
func (d *Door) OpenMail(content io.Reader, how Delivery) (*Parcel, error) {
	l, err := letter.Read(content)
	if errors.Is(err, letter.ErrNoMail) || errors.Is(err, letter.ErrTooLarge) {
		err = fmt.Errorf("the file %w: %w", ErrUnusable, err)
	}
	if err != nil {
		return nil, err
	}
	p, err := d.OpenEvent(event.TypeMail, mailSource, canon.Hash(l)[:32], canon.JSON(l), how.Producer)
	if err == nil {
		p.via = how.Source
	}
	return p, err
}

// An Opener is [Door.OpenFile] or [Door.OpenMail].
type Opener func(io.Reader, Delivery) (*Parcel, error)

// Opener returns the one for a mail, or for an EDIFACT file.
func (d *Door) Opener(mail bool) Opener {
	if mail {
		return d.OpenMail
	}
	return d.OpenFile
}
