package ros

// OpenWithoutHandOver is [Open], with the messages between its own nodes going through the middleware too.
func OpenWithoutHandOver() (*Live, error) {
	middleware, err := openMiddleware()
	if err != nil {
		return nil, err
	}
	return liveOn(middleware, nil), nil
}
