package app_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/klaerfall/klaerfall/internal/host/app"
	"github.com/klaerfall/klaerfall/internal/market/calendar"
	"github.com/klaerfall/klaerfall/internal/report/notices"
)

const (
	urlKey   = "url: https://klaerfall.example.com/\n"
	chatKey  = smallest + urlKey + "notices:\n  chat:\n    via: slack\n    desks: [operator]\n"
	hookKey  = chatKey + "    webhook: {env: CHAT_WEBHOOK}\n"
	hookPath = "hooks.example.com/services/hunter2"
)

func TestTheChannelsOfTheManualLoad(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/notices.md")
	if err != nil {
		t.Fatal(err)
	}
	inSite(t)
	t.Setenv("KLAERFALL_TEAMS_WEBHOOK", "https://"+hookPath)
	put(t, "slack-audit", "https://"+hookPath+"\n")
	example := strings.Replace(strings.Split(string(manual), "```")[1], "secrets/", "", 1)
	got := loaded(t, mailKey+strings.TrimPrefix(example, "yaml")+"    digest: [7:30, 16:00]\n    urgent_within: 2h\n").Notices
	want := app.Channels{
		"operators": {
			Via: "teams", Webhook: app.Secret{Env: "KLAERFALL_TEAMS_WEBHOOK", Value: "https://" + hookPath}, Desks: []string{"operator"},
			QuietHours: notices.Hours{From: 18 * 60, Until: 7 * 60}, WerktageOnly: true,
		},
		"leads": {Via: "mail", To: "mako-leitung@example.com", Desks: []string{"admin"}, Digest: []calendar.TimeOfDay{8 * 60, 14 * 60}},
		"audit": {
			Via: "slack", Webhook: app.Secret{File: "slack-audit", Value: "https://" + hookPath}, Language: "en", Log: true,
			Digest: []calendar.TimeOfDay{7*60 + 30, 16 * 60}, UrgentWithin: app.Lead(2 * time.Hour),
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAMistakeInAChannelNamesItsKeyAndNeverTheWebhook(t *testing.T) {
	inSite(t)
	t.Setenv("CHAT_WEBHOOK", "https://"+hookPath)
	t.Setenv("PLAIN_WEBHOOK", "http://"+hookPath)
	channel := func(keys string) string { return smallest + urlKey + "notices: {a: {" + keys + "}}" }
	for _, c := range []struct{ text, key, remedy string }{
		{smallest + "url: klaerfall.example.com", "url", "such as https://"},
		{smallest + "url: http://klaerfall.example.com", "url", "loopback only"},
		{smallest + "url: https://example.com/inbox", "url", "no path"},
		{smallest + "url: https://u:hunter2@example.com", "url", "such as https://"},
		{strings.Replace(hookKey, urlKey, "", 1), "notices (line 3) need url", "set it to"},
		{strings.Replace(hookKey, "chat:", "Team Chat:", 1), "name of a channel", "a-z"},
		{channel("via: 'https://" + hookPath + "'"), "notices.a.via", "mail, slack or teams"},
		{channel("via: mail, to: a@example.com, desks: [operator]"), "notices.a.via", "add the section mail"},
		{channel("via: mail, to: 'a@example.com, b@example.com'"), "notices.a.to", "mailing list"},
		{channel("via: teams, to: 'https://" + hookPath + "'"), "notices.a.to", "remove it"},
		{channel("via: teams, webhook: {env: CHAT_WEBHOOK}"), "notices.a.desks", "such as [operator]"},
		{chatKey, "notices.chat.webhook", "{env: NAME} or {file: PATH}"},
		{chatKey + "    webhook: https://" + hookPath, "notices.chat.webhook (line 8", "never the credential itself"},
		{chatKey + "    webhook: {env: 'https://" + hookPath + "'}", "notices.chat.webhook", "put the credential there"},
		{chatKey + "    webhook: {env: PLAIN_WEBHOOK}", "notices.chat.webhook", "no https URL"},
		{hookKey + "    language: fr", "notices.chat.language", "de or en"},
		{hookKey + "    digest: [8 Uhr]", "notices.chat.digest (line 9", "such as 07:30"},
		{hookKey + "    digest: 08:00", "notices.chat.digest (line 9", "in brackets"},
		{hookKey + "    quiet_hours: 18-7", "notices.chat.quiet_hours (line 9", "such as 18:00-07:00"},
		{hookKey + "    quiet_hours: 07:00-07:00", "notices.chat.quiet_hours", "two different times"},
		{hookKey + "    quiet_hours: 18:00-07:00\n    digest: [06:00]", "notices.chat.digest (line 10): 06:00", "move one of the two"},
		{hookKey + "    urgent_within: 1m", "notices.chat.urgent_within (line 9", "at least 10m"},
	} {
		if got := refusal(t, c.text); !strings.Contains(got, c.key) || !strings.Contains(got, c.remedy) || strings.Contains(got, "hunter2") {
			t.Errorf("want %q and %q, got:\n%s", c.key, c.remedy, got)
		}
	}
}

func TestSettingsLeaveWebhooksToSecretsManager(t *testing.T) {
	inSite(t)
	stack := loaded(t, smallest+urlKey)
	const chat = "notices:\n  chat:\n    via: teams\n    desks: [operator]\n"
	if _, err := app.LoadSettings(put(t, "a.yaml", chat), stack); err != nil {
		t.Error(err)
	}
	_, err := app.LoadSettings(put(t, "b.yaml", chat+"    webhook: {file: hook}\n"), stack)
	if err == nil || !strings.Contains(err.Error(), "the secret STACK/notices/chat") {
		t.Errorf("got %v", err)
	}
}
