package audit

import "go.uber.org/zap"

// StorageFailed notes that a passkey or a grant could not be read or written. The error names a key at most.
func (t *Trail) StorageFailed(err error) {
	failed := Record{Event: "storage", Outcome: "failed"}
	if !t.budget.isSpent(failed) {
		t.print(t.log, zap.ErrorLevel, "passkeys or connected apps cannot be read or saved", zap.Error(err))
	}
	t.Write(failed)
}
