// Command breakages breaks each guarantee on purpose, one change at a time, and
// fails unless a test notices. The working tree stays as it is. An argument is a
// regular expression that selects breakages by name.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

var breakages = slices.Concat(inScenarios, atASite, inTheAgents, byOperators, withOthers, ofTheStaff, inTheRecord, withAModel, onAWS, inSimulation)

func main() {
	log.SetFlags(0)
	selection, err := regexp.Compile(strings.Join(os.Args[1:], " "))
	if err != nil {
		log.Fatal(err)
	}
	var tried, caught int
	for _, b := range breakages {
		if !selection.MatchString(b.name) {
			continue
		}
		tried++
		began := time.Now()
		test, err := b.try(context.Background())
		if err != nil {
			fmt.Printf("MISSED  %s: %v\n", b.name, err)
			continue
		}
		caught++
		fmt.Printf("caught  %s (%s, %.0fs)\n", b.name, test, time.Since(began).Seconds())
	}
	fmt.Printf("%d of %d caught\n", caught, tried)
	if caught < tried || tried == 0 {
		os.Exit(1)
	}
}
