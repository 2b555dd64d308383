package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// codec writes the CDR method of a part of a definition, with a case for the distributions in which it has other fields.
func (e *emitter) codec(def definition, part int) error {
	e.imports[importRoot+"/cdr"] = true
	own := def.parts[part]
	usual, _ := e.passFields(own, own) // A message always suits itself.
	var bodies []string
	layouts := map[string][]string{}
	for _, v := range def.variants {
		body, err := e.passFields(v.parts[part], own)
		if err != nil {
			return fmt.Errorf("in %s: %w", v.distro, err)
		}
		if body == usual {
			continue
		}
		if layouts[body] == nil {
			bodies = append(bodies, body)
		}
		layouts[body] = append(layouts[body], layoutName(v.distro))
	}
	e.printf("// CDR implements msgs.Message.\nfunc (m *%s) CDR(s *cdr.Stream) {\n", def.name+partNames[def.kind][part])
	if len(bodies) == 0 {
		e.printf("%s}\n\n", usual)
		return nil
	}
	e.printf("switch s.Layout {\n")
	for _, body := range bodies {
		e.printf("case %s:\n%s", strings.Join(layouts[body], ", "), body)
	}
	e.printf("default:\n%s}\n}\n\n", usual)
	return nil
}

// passFields returns the code that passes the fields of wire, for a Go type that has those of own.
func (e *emitter) passFields(wire, own message) (code string, err error) {
	if len(wire.fields) == 0 {
		return "cdr.Pad(s, 1)\n", nil
	}
	for _, f := range wire.fields {
		same, shared := named(own.fields, f.name)
		via, translated := strings.CutPrefix(f.doc, "via pass")
		value := "m." + goName(f.name)
		switch {
		case translated && shared:
			code += fmt.Sprintf("pass%s(s, &%s)", via, value)
		case translated:
			code += fmt.Sprintf("pass%s(s, m)", via)
		case !e.known.has(f.typ):
			return "", fmt.Errorf("field %s has the unknown type %s", f.name, f.typ)
		case !shared:
			code += e.passField(f, e.scratch(f), e.scratch(f)) + " // " + f.name
		case same.typ != f.typ || same.array != f.array:
			return "", fmt.Errorf("field %s has another type than in Jazzy; translate it with the comment \"via passNAME\"", f.name)
		default:
			code += e.passField(f, value, "&"+value)
		}
		code += "\n"
	}
	return code, nil
}

// scratch returns a pointer to the default of a field that the Go type lacks. What is read into it is dropped.
func (e *emitter) scratch(f field) string {
	typ := f.array + e.goType(f.typ, "")
	switch {
	case f.value == "":
		return "new(" + typ + ")"
	case f.array != "":
		return fmt.Sprintf("new(%s{%s})", typ, strings.Trim(f.value, "[]"))
	}
	return fmt.Sprintf("new(%s(%s))", typ, f.value)
}

func (e *emitter) passField(f field, value, pointer string) string {
	number := primitives[f.typ].size > 0 && f.typ != "bool" && f.typ != "string"
	switch {
	case f.array == "":
		return passOne(f, value, pointer)
	case f.array == "[]" && number:
		return fmt.Sprintf("cdr.Numbers(s, %s, %d)", pointer, f.length)
	case f.array == "[]":
		return fmt.Sprintf("cdr.Sequence(s, %s, %d, %d, func(v *%s) { %s })",
			pointer, f.length, e.known.minSize(f.typ), e.goType(f.typ, ""), passOne(f, "v", "v"))
	case number:
		return fmt.Sprintf("cdr.Array(s, %s[:])", value)
	}
	return fmt.Sprintf("for i := range %s {\n%s\n}", value, passOne(f, value+"[i]", "&"+value+"[i]"))
}

func passOne(f field, value, pointer string) string {
	switch {
	case f.typ == "bool":
		return fmt.Sprintf("cdr.Bool(s, %s)", pointer)
	case f.typ == "string":
		return fmt.Sprintf("cdr.String(s, %s, %d)", pointer, f.stringBound)
	case primitives[f.typ].size > 0:
		return fmt.Sprintf("cdr.Number(s, %s)", pointer)
	}
	return value + ".CDR(s)"
}

// minSize returns the fewest bytes that a value of a type takes in any distribution.
func (c catalogue) minSize(typ string) int {
	sizeOf := func(m message) (size int) {
		for _, f := range m.fields {
			if f.array == "[]" {
				size += primitives["uint32"].size
			} else {
				size += max(f.length, 1) * c.minSize(f.typ)
			}
		}
		return size
	}
	sizes := []int{sizeOf(c[typ])}
	for _, other := range c[typ].elsewhere {
		sizes = append(sizes, sizeOf(other))
	}
	return cmp.Or(primitives[typ].size, slices.Min(sizes), 1)
}
