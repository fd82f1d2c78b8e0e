package auth

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAcceptedPasswordIsCheckedAgainAfterMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var memory throttle
		memory.accept("192.0.2.1", "id", true)
		time.Sleep(acceptedFor - time.Second)
		memory.accept("192.0.2.1", "id", false)
		time.Sleep(time.Second)
		if ever, lately := memory.wasAccepted("192.0.2.1", "id"); !ever || lately {
			t.Errorf("ever, lately = %v, %v", ever, lately)
		}
	})
}

func TestAGuardWithNoKindsLetsNobodyIn(t *testing.T) {
	if p, refusal := new(Guard).check(t.Context(), Attempt{Bearer: "secret"}); refusal != wrongBearer {
		t.Errorf("%+v, %+v", p, refusal)
	}
}
