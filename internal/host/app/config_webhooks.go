package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/klaerfall/klaerfall/internal/record/event"
	"github.com/klaerfall/klaerfall/internal/report/webhooks"
)

// Webhooks holds those that call us and those that we call, by name. docs/webhooks.md explains each key.
type Webhooks struct {
	In  map[string]Webhook `yaml:"in"`
	Out map[string]Webhook `yaml:"out"`
}

// A Webhook that calls us has only a secret.
type Webhook struct {
	URL    string   `yaml:"url"`
	Events []string `yaml:"events"`
	Secret Secret   `yaml:"secret"`
}

// each keeps what visit changes. A path is the direction and the name, as in "in.erp".
func (w Webhooks) each(visit func(path string, hook *Webhook) error) (err error) {
	for i, hooks := range []map[string]Webhook{w.In, w.Out} {
		for _, name := range slices.Sorted(maps.Keys(hooks)) {
			hook, path := hooks[name], []string{"in.", "out."}[i]+name
			if !isName(name) {
				return errors.New("webhooks: a name must start with a letter and hold only a-z, 0-9 and hyphens, 40 at most")
			}
			err = errors.Join(err, visit(path, &hook))
			hooks[name] = hook
		}
	}
	return err
}

func (w Webhooks) check() error {
	var types []string
	for _, e := range event.Outgoing() {
		types = append(types, e.Type)
	}
	return w.each(func(path string, hook *Webhook) error {
		switch in := path[0] == 'i'; {
		case in && (hook.URL != "" || len(hook.Events) > 0):
			return fmt.Errorf("webhooks.%s: it calls us, and so has no url and no events; remove them", path)
		case in:
		case !secure(hook.URL):
			return fmt.Errorf("webhooks.%s.url: write an https URL with no user", path)
		case len(hook.Events) == 0 || slices.ContainsFunc(hook.Events, func(t string) bool { return !slices.Contains(types, t) }):
			return fmt.Errorf("webhooks.%s.events: list some of %v", path, types)
		}
		return nil
	})
}

func (w Webhooks) complete(dir string) error {
	return w.each(func(path string, hook *Webhook) error {
		key := "webhooks." + path + ".secret"
		if err := hook.Secret.fetch(key, dir); err != nil {
			return err
		}
		if _, err := webhooks.ParseKeys(hook.Secret.Value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		return nil
	})
}

func (w Webhooks) forStack() error {
	return w.each(func(path string, hook *Webhook) error {
		if hook.Secret != (Secret{}) {
			return fmt.Errorf("webhooks.%s.secret has no place in the settings of a stack; docs/webhooks.md says where to store it", path)
		}
		return nil
	})
}

func (w Webhooks) assemble(b Backends) (in map[string]webhooks.Secret, out map[string]webhooks.Receiver) {
	in, out = map[string]webhooks.Secret{}, map[string]webhooks.Receiver{}
	for name, hook := range w.In {
		in[name] = hook.secret("in/"+name, b)
	}
	for name, hook := range w.Out {
		out[name] = webhooks.Receiver{URL: hook.URL, Events: hook.Events, Secret: hook.secret("out/"+name, b)}
	}
	return in, out
}

// secret asks the backend once, since anyone can call a webhook's route.
func (w Webhook) secret(path string, b Backends) webhooks.Secret {
	var known atomic.Pointer[webhooks.Keys]
	return func(ctx context.Context) (_ webhooks.Keys, err error) {
		if keys := known.Load(); keys != nil {
			return *keys, nil
		}
		text := w.Secret.Value
		if b.WebhookSecret != nil {
			if text, err = b.WebhookSecret(ctx, path); err != nil {
				return nil, err
			}
		}
		keys, err := webhooks.ParseKeys(text)
		if err != nil {
			return nil, fmt.Errorf("the secret of the webhook %s: %w", path, err)
		}
		known.Store(&keys)
		return keys, nil
	}
}
