package cli_test

import "testing"

func TestSnoozeSaysWhatItTakes(t *testing.T) {
	klaerfall(t, 2, "snooze", "a", "tomorrow", "--url", "http://127.0.0.1:1", "--token", "t").complains(`klaerfall: "tomorrow" is no length and no time; write one such as 2h`)
}
