package app

import (
	"github.com/klaerfall/klaerfall/internal/port/policy"
	"github.com/klaerfall/klaerfall/internal/record/feed"
	"github.com/klaerfall/klaerfall/internal/serve/api"
)

// producers keeps from every caller the sources that Klärfall reads by itself.
func (c *Config) producers() policy.Producers {
	own := []string{feed.Bucket}
	for name, s := range c.Sources {
		if len(s.Folders) > 0 {
			own = append(own, name)
		}
	}
	for name := range c.Webhooks.In {
		own = append(own, api.WebhookPrefix+name)
	}
	return c.Producers.Reserve(own...)
}
