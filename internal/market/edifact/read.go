// Package edifact reads the EDIFACT interchanges of the German energy market.
//
// It takes from a file what is needed to follow an exchange: who sent what to
// whom, which Geschäftsvorfälle it holds, and what a CONTRL or APERAK says about
// an earlier file. It also hands out a PARTIN's contacts and the MaBiS series.
// It does not validate messages against their handbooks.
package edifact

import (
	"errors"
	"io"
)

// Read reads one interchange from r in a single pass and constant memory, and
// hands its parts to v on the way. A file can still prove unreadable after v was
// called, so treat what v received as provisional until Read returns nil.
//
// The error is a [*SyntaxError], [ErrTooLarge], an error from v, or wraps an
// error from r. Lesser defects become [Interchange.Warnings].
//
// The encoding is settled by the first 1,024 bytes: a byte order mark or UTF-8
// letters there mean Unicode, and anything else means ISO 8859-1 as extended by
// Windows-1252. So in UTF-8 without a mark, if the first letter outside ASCII
// comes later, such letters are garbled ("Ã¼" for "ü") and the digest differs
// from that of the same text in another encoding.
func Read(r io.Reader, v Visitor) (Interchange, error) {
	text, err := decode(r)
	if err != nil {
		return Interchange{}, err
	}
	rd := reader{scanner: newScanner(text), visit: v}
	if err := rd.interchange(); err != nil {
		return Interchange{}, err
	}
	rd.result.Digest = rd.digest()
	rd.result.Warnings = rd.warnings.list()
	return rd.result, nil
}

// A reader follows the nesting of an interchange: UNB, messages from UNH to UNT, UNZ.
type reader struct {
	*scanner
	visit    Visitor
	result   Interchange
	warnings warnings
}

// A body interprets the segments between one UNH and its UNT.
type body interface {
	add(segment) error
	close() error
}

func (r *reader) interchange() error {
	unb, err := r.first()
	if err != nil {
		return err
	}
	if err := r.header(unb); err != nil {
		return err
	}
	for {
		seg, err := r.next()
		if errors.Is(err, io.EOF) {
			return r.errorf("the file ends before the UNZ: %s", fetchAgain)
		} else if err != nil {
			return err
		}
		switch string(seg.tag()) {
		case "UNH":
			if err := r.message(seg); err != nil {
				return err
			}
		case "UNZ":
			if r.result.Messages == 0 {
				return r.errorf("the interchange holds no message: %s", askSender)
			}
			r.checkTrailer(seg, r.result.Messages, "messages", r.result.Reference)
			return r.end()
		case "UNA", "UNB":
			return r.errorf("a second interchange begins before the UNZ of the first: %s, and check that the first is complete", splitFile)
		default:
			return r.errorf("a segment stands outside any message, where only UNH or UNZ may: %s", askSender)
		}
	}
}

func (r *reader) message(unh segment) error {
	reference := unh.value(1, 0, maxReference)
	content, err := r.open(unh, reference)
	if err != nil {
		return err
	}
	start := r.number
	for {
		seg, err := r.next()
		if errors.Is(err, io.EOF) {
			return r.errorf("the file ends before the UNT of message %d: %s", r.result.Messages, fetchAgain)
		} else if err != nil {
			return err
		}
		switch tag := seg.tag(); string(tag) {
		case "UNT":
			r.checkTrailer(seg, r.number-start+1, "segments", reference)
			return content.close()
		case "UNH":
			return r.errorf("a new message begins before the UNT of message %d: %s", r.result.Messages, askSender)
		case "UNB", "UNZ":
			r.warnSyntax("%s does not belong inside a message", tag)
		case "":
			r.warnSyntax("the segment has no tag; a terminator in the text before it may lack its release character")
		default:
			if err := content.add(seg); err != nil {
				return err
			}
		}
	}
}

// open counts the message that unh begins and returns the body for its type.
func (r *reader) open(unh segment, reference string) (body, error) {
	kind := unh.value(2, 0, maxCode)
	r.result.Messages++
	switch {
	case kind == "":
		return nil, r.errorf("the UNH names no message type: %s", askSender)
	case r.result.Messages == 1:
		r.result.Type, r.result.Version = kind, unh.value(2, 4, maxCode)
	case kind != r.result.Type:
		r.warn("message types are mixed: %s follows %s", kind, r.result.Type)
	}
	switch {
	case (kind == "MSCONS" || kind == "PRICAT") && r.visit.Series != nil:
		return &series{business: newBusiness(r, kind, reference)}, nil
	case kind == "IFTSTA" && r.visit.Status != nil:
		return &status{business: newBusiness(r, kind, reference)}, nil
	case kind == "CONTRL":
		return &contrl{answer: answer{reader: r}}, nil
	case kind == "APERAK":
		return &aperak{answer: answer{reader: r}}, nil
	case kind == "PARTIN":
		return &partin{business: newBusiness(r, kind, reference)}, nil
	}
	return newBusiness(r, kind, reference), nil
}
