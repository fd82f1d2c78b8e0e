package lang

import "testing"

func TestTheFirstLocaleThatIsSetDecides(t *testing.T) {
	for _, c := range []struct{ all, messages, lang, want string }{
		{"", "", "", "en"},
		{"", "", "de_DE.UTF-8", "de"},
		{"", "", "de", "de"},
		{"", "", "de.UTF-8", "de"},
		{"", "de_AT@euro", "en_US.UTF-8", "de"},
		{"", "en_GB", "de_DE.UTF-8", "en"},
		{"C", "de_DE", "de_DE", "en"},
		{"de_CH", "C", "C", "de"},
		{"", "", "en_DE.UTF-8", "en"},
		{"", "", "den_CA", "en"},
	} {
		env := map[string]string{"LC_ALL": c.all, "LC_MESSAGES": c.messages, "LANG": c.lang}
		if got := FromEnvironment(func(name string) string { return env[name] }); got != c.want {
			t.Errorf("%v gives %q, want %q", env, got, c.want)
		}
	}
}
