package app

import (
	"fmt"
	"os"

	"github.com/klaerfall/klaerfall/internal/port/policy"
)

func (c *Config) resolvePolicies(dir string) {
	for _, paths := range [][]string{c.Policies, c.ExtraPolicies} {
		for i, p := range paths {
			paths[i] = resolve(dir, p)
		}
	}
}

// loadPolicies also returns the deployment's own files.
func (c *Config) loadPolicies() (set *policy.Set, own []policy.File, err error) {
	load := policy.Load
	if len(c.Policies) > 0 {
		load = policy.Only
	}
	for i, paths := range [][]string{c.Policies, c.ExtraPolicies} {
		key := []string{"policies", "extra_policies"}[i]
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", key, err)
			}
			own = append(own, policy.File{Name: path, Text: text})
		}
		if len(paths) > 0 || set == nil && i == 1 {
			if set, err = load(own...); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return set, own, nil
}
