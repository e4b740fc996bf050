// Package blobtest is the conformance suite of the blob port.
package blobtest

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klaerfall/klaerfall/internal/port/blob"
)

// Run checks the contract of [blob.Store]. Each call of open must return an
// empty store.
func Run(t *testing.T, open func(t *testing.T) blob.Store) {
	for name, test := range map[string]func(fixture){
		"RoundTrip":             testRoundTrip,
		"NeighboursAreAbsent":   testNeighboursAreAbsent,
		"ReaderKeepsItsContent": testReaderKeepsItsContent,
		"FailedPutKeepsTheOld":  testFailedPutKeepsTheOld,
		"List":                  testList,
		"BadKeys":               testBadKeys,
		"CancelledContext":      testCancelledContext,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(fixture{t, open(t)})
		})
	}
}

func testRoundTrip(f fixture) {
	for _, key := range []string{"a", "deep/er/key.edi", "Klärfall #1/a+b %2F?.txt", ".hidden", strings.Repeat("k", blob.MaxSegmentSize)} {
		f.wantAbsent(key)
		for _, content := range []string{"\x00\xff not text", strings.Repeat("long", 1<<16), ""} {
			f.put(key, content)
			f.want(f.open(key), content)
		}
		f.delete(key)
		f.wantAbsent(key)
		f.delete(key)
	}
}

func testList(f fixture) {
	for _, key := range []string{"a/b/2", "a/1", "ab/3"} {
		f.put(key, "content")
	}
	for folder, want := range map[string][]string{"a/": {"a/1", "a/b/2"}, "x/y/": nil} {
		if got, err := f.store.List(f.Context(), folder); err != nil || !slices.Equal(got, want) {
			f.Errorf("%s has %q (%v), want %q", folder, got, err, want)
		}
	}
}

func testNeighboursAreAbsent(f fixture) {
	f.put("a/b", "content")
	for _, key := range []string{"a", "a/b/c", "a/c", "x/y"} {
		f.wantAbsent(key)
		f.delete(key)
	}
	f.want(f.open("a/b"), "content")
}

func testReaderKeepsItsContent(f fixture) {
	old := strings.Repeat("old", 1<<18)
	f.put("key", old)
	reader := f.open("key")
	f.put("key", "new")
	f.want(reader, old)
	f.want(f.open("key"), "new")
}

// truncated is content that fails where it should end.
type truncated struct{ io.ReadSeeker }

func (t truncated) Read(p []byte) (int, error) {
	n, err := t.ReadSeeker.Read(p)
	if errors.Is(err, io.EOF) {
		err = errors.New("the source broke off")
	}
	return n, err
}

func testFailedPutKeepsTheOld(f fixture) {
	f.put("key", "old")
	if err := f.store.Put(f.Context(), "key", truncated{strings.NewReader("half of the new")}); err == nil {
		f.Error("Put succeeded")
	}
	f.want(f.open("key"), "old")
}

func testBadKeys(f fixture) {
	for _, key := range []string{
		"", ".", "..", "../a", "a/../b", "/a", "a/", "a//b", `..\a`, "a\x00", "\xff",
		strings.Repeat("k", blob.MaxSegmentSize+1), strings.Repeat("k/", blob.MaxKeySize/2) + "k",
	} {
		f.wantAllFail(f.Context(), key, blob.ErrBadKey)
	}
}

func testCancelledContext(f fixture) {
	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	f.wantAllFail(ctx, "key", context.Canceled)
	f.wantAbsent("key")
}

// A fixture is a test with a store of its own.
type fixture struct {
	*testing.T
	store blob.Store
}

func (f fixture) put(key, content string) {
	f.Helper()
	if err := f.store.Put(f.Context(), key, strings.NewReader(content)); err != nil {
		f.Fatalf("Put(%q): %v", key, err)
	}
}

func (f fixture) open(key string) io.ReadCloser {
	f.Helper()
	reader, err := f.store.Open(f.Context(), key)
	if err != nil {
		f.Fatalf("Open(%q): %v", key, err)
	}
	return reader
}

func (f fixture) delete(key string) {
	f.Helper()
	if err := f.store.Delete(f.Context(), key); err != nil {
		f.Fatalf("Delete(%q): %v", key, err)
	}
}

func (f fixture) want(reader io.ReadCloser, content string) {
	f.Helper()
	got, err := io.ReadAll(reader)
	if err := errors.Join(err, reader.Close()); err != nil || string(got) != content {
		f.Fatalf("read %d bytes, %.20q (%v); want %d bytes, %.20q", len(got), got, err, len(content), content)
	}
}

func (f fixture) wantAbsent(key string) {
	f.Helper()
	if _, err := f.store.Open(f.Context(), key); !errors.Is(err, blob.ErrNotFound) {
		f.Fatalf("Open(%q) = %v, want %v", key, err, blob.ErrNotFound)
	}
}

func (f fixture) wantAllFail(ctx context.Context, key string, want error) {
	f.Helper()
	_, openErr := f.store.Open(ctx, key)
	deleteErr := f.store.Delete(ctx, key)
	putErr := f.store.Put(ctx, key, strings.NewReader("content"))
	for call, err := range map[string]error{"Open": openErr, "Delete": deleteErr, "Put": putErr} {
		if !errors.Is(err, want) {
			f.Errorf("%s(%.20q) = %v, want %v", call, key, err, want)
		}
	}
}
