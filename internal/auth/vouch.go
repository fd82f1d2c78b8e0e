package auth

import "context"

type vouchKey struct{}

// OnVouch gives a connection's context, in which [Vouch] calls vouched.
func OnVouch(ctx context.Context, vouched func()) context.Context {
	return context.WithValue(ctx, vouchKey{}, vouched)
}

// Vouch tells the server that a request has shown a valid secret, so that its
// connection is not taken for a stranger's.
func Vouch(ctx context.Context) {
	if vouched, ok := ctx.Value(vouchKey{}).(func()); ok {
		vouched()
	}
}
