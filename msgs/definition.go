package msgs

import (
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"
)

//go:embed */msg/*.msg
var definitions embed.FS

// nestedType matches a field whose type is a message, with or without its package.
var nestedType = regexp.MustCompile(`(?m)^(?:(\w+)/)?([A-Z]\w*)[\s\[]`)

// Definition returns the text of a message type followed by that of each type within it, as a bag stores them.
// It is empty for a type that was not generated here.
func Definition(rosType string) string {
	var whole strings.Builder
	types := []string{strings.Replace(rosType, "/msg/", "/", 1)}
	for i := 0; i < len(types); i++ {
		pkg, name := path.Split(types[i])
		text, err := definitions.ReadFile(pkg + "msg/" + name + ".msg")
		if err != nil {
			return ""
		}
		if i > 0 {
			whole.WriteString(strings.Repeat("=", 80) + "\nMSG: " + types[i] + "\n")
		}
		whole.Write(text)
		for _, field := range nestedType.FindAllStringSubmatch(string(text), -1) {
			nested := pkg + field[2]
			if field[1] != "" {
				nested = field[1] + "/" + field[2]
			}
			if !slices.Contains(types, nested) {
				types = append(types, nested)
			}
		}
	}
	return whole.String()
}
