// Command witness serves transparency-dev's witness on loopback, for the tests. It prints its URL and
// its verifier key, learns of a log by PUT /log with that log's verifier key, and ends with its input.
//
// It is a module of its own, since it needs newer versions of two libraries than Klärfall takes.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"

	cosign "github.com/transparency-dev/formats/note"
	"github.com/transparency-dev/witness/persistence/inmemory"
	"github.com/transparency-dev/witness/witness"
	"golang.org/x/mod/sumdb/note"
)

func main() {
	if err := serve(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func serve(name string) error {
	private, public, err := note.GenerateKey(rand.Reader, name)
	if err != nil {
		return err
	}
	signer, err := cosign.NewSignerForCosignatureV1(private)
	if err != nil {
		return err
	}
	var logs sync.Map
	w, err := witness.New(context.Background(), witness.Opts{
		Persistence: inmemory.New(), Signers: []note.Signer{signer},
		VerifierForLog: func(_ context.Context, origin string) (note.Verifier, bool, error) {
			known, _ := logs.Load(origin)
			verifier, ok := known.(note.Verifier)
			return verifier, ok, nil
		},
	})
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /add-checkpoint", witness.NewHTTPHandler(w).AddCheckpoint)
	mux.HandleFunc("PUT /log", func(w http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		verifier, err := note.NewVerifier(string(text))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		logs.Store(verifier.Name(), verifier)
		w.WriteHeader(http.StatusNoContent)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	if public, err = cosign.VKeyToCosignatureV1(public); err != nil {
		return err
	}
	fmt.Println(server.URL, public)
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
