"""C# wrappers: structs, enums, and for each resource a struct of typed methods that neither box nor allocate."""

from .._reflection import FieldInfo, TypeInfo, match_key
from .._schema import Category
from .csharp_methods import declare_methods
from .csharp_names import INHERITED, Names, literal, signature, summary
from .model import Unit, Wrapped, scalar_of
from .text import NOTICE, Scope, blocks, camel_case, comment, indented, pascal_case, sentences, source

_MARKERS = {
    Category.COMPONENT: "IComponent",
    Category.TAG: "ITag",
    Category.EVENT: "IEvent",
    Category.RELATION: "IRelation",
    Category.KIND: "IEntityKind",
    Category.RESOURCE: "IResource",
}
_VECTORS = {2: "Vector2", 3: "Vector3", 4: "Vector4", 16: "Matrix4x4"}
_USINGS = ("System", "System.Numerics", "System.Runtime.InteropServices", "Worldbit", "Worldbit.Wrapping")


def _was(names: tuple[str, ...]) -> list[str]:
    return [f"Was({', '.join(map(literal, names))})"] if names else []


def _attributes(info: TypeInfo) -> list[str]:
    options = {"Flags": info.flags, "Version": info.version, "Capacity": info.event_capacity}
    given = [literal(info.name), *(f"{name} = {value}" for name, value in options.items() if value)]
    return [f"[Wrapped({', '.join(given)})]", *(f"[{each}]" for each in _was(info.was))]


def _renamed(own: str, stored: str) -> list[str]:
    return [f"Named({literal(stored)})"] * (match_key(own) != match_key(stored))


def _enum(names: Names, wrapped: Wrapped) -> list[str]:
    info, members = wrapped.info, []
    for stored, name in names.members(info).items():
        members += summary(info.enumerator_docs[stored], 2)
        value = info.enumerators[stored] % 2**64 if info.underlying == "u64" else info.enumerators[stored]
        members.append(f"{''.join(f'[{each}] ' for each in _renamed(name, stored))}{name} = {value},")
    head = f"public enum {names.own(info)} : {names.scalar(scalar_of(info))}"
    return [*summary(wrapped.doc, 1), *_attributes(info), head, "{", *indented(members), "}"]


class _Struct:
    def __init__(self, unit: Unit, names: Names, wrapped: Wrapped) -> None:
        self._unit = unit
        self._names = names
        self._wrapped = wrapped
        self._name = names.own(wrapped.info)
        scope = Scope([*INHERITED, "Default", self._name])
        self._members = {field.name: scope.take(pascal_case(field.name)) for field in wrapped.fields}
        self._is_explicit = not unit.is_natural(wrapped.info)
        self._fields = wrapped.fields

    def _element(self, field: FieldInfo) -> str:
        item = self._names.stored(self._unit.types[field.element])
        return f"WorldList<{item}>" if field.is_list else item

    @staticmethod
    def _vector(field: FieldInfo) -> str | None:
        if field.element_name != "f32" or field.is_list:
            return None
        return "Quaternion" if field.count == 4 and "rotation" in field.name.lower() else _VECTORS.get(field.count)

    def _field(self, field: FieldInfo) -> list[str]:
        name, element, vector = self._members[field.name], self._element(field), self._vector(field)
        text = field.default[0] if field.count else field.default
        marks = [f"FieldOffset({field.offset})"] * self._is_explicit + _renamed(name, field.name) + _was(field.was)
        marks += [f"DefaultText({literal(text)})"] if text and isinstance(text, str) else []
        marks += [f"ArrayOf(typeof({element}), {field.count})"] * (field.count > 0 and not vector)
        marked = f"[{', '.join(marks)}] " if marks else ""
        if not field.count:
            return [*summary(field.doc, 2), f"{marked}public {element} {name};"]
        hidden, word = f"_{name[0].lower()}{name[1:]}", self._unit.field_alignment(field)
        if vector:
            return [
                f"{marked}private fixed float {hidden}[{field.count}];",
                *summary(field.doc, 2),
                f"public {vector} {name}",
                "{",
                f"    readonly get {{ fixed (float* first = {hidden}) {{ return *({vector}*)first; }} }}",
                f"    set {{ fixed (float* first = {hidden}) {{ *({vector}*)first = value; }} }}",
                "}",
            ]
        words = self._unit.field_size(field) // word
        span = f"MemoryMarshal.CreateSpan(ref *({element}*)first, {field.count})"
        return [
            f"{marked}private fixed {self._names.scalar(f'u{8 * word}')} {hidden}[{words}];",
            *summary(sentences(field.doc, f"{field.count} items, in this very struct."), 2),
            f"public Span<{element}> {name} {{ get {{ fixed (void* first = {hidden}) {{ return {span}; }} }} }}",
        ]

    def _default(self) -> list[str]:
        default = self._wrapped.info.default_bytes.rstrip(bytes(1))
        if not default:
            return []
        pieces = [default[at : at + 48].hex() for at in range(0, len(default), 48)]
        doc = f"Its default value, with empty strings. <c>new {self._name}()</c> is all zeros instead."
        return [
            f"/// <summary>{doc}</summary>",
            f"public static readonly {self._name} Default = Defaults.FromHex<{self._name}>(",
            *(f'    "{piece}" +' for piece in pieces[:-1]),
            f'    "{pieces[-1]}");',
        ]

    def _constructor(self) -> list[str]:
        """Each field that needs no world is an optional parameter."""
        scope, declared, assigned = Scope(), [], []
        for field in self._fields:
            held = self._vector(field) if field.count else self._element(field)
            if held and not field.is_list and field.element_name != "string":
                name = self._names.escaped(scope.take(camel_case(field.name)))
                declared.append(f"{held}? {name} = null")
                assigned.append(f"{self._members[field.name]} = {name} ?? {self._members[field.name]};")
        if not declared:
            return []
        start = f"this = {'Default' if any(self._wrapped.info.default_bytes) else 'default'};"
        doc = summary("The fields that are given, and the defaults of the others. Give at least one.", 2)
        return [*doc, *signature(f"public {self._name}(", declared, ")"), "{", *indented([start, *assigned]), "}"]

    def declare(self) -> list[str]:
        info = self._wrapped.info
        marker = (
            "IManyRelation"
            if info.many
            else _MARKERS.get(info.category, "IComponent" * (info.category is Category.LIST))
        )
        layout = [f"[StructLayout(LayoutKind.Explicit, Pack = {self._unit.alignment(info)}, Size = {info.size})]"]
        body = blocks([*map(self._field, self._fields), self._default(), self._constructor()]) if self._fields else []
        return [
            *summary(self._wrapped.doc, 1),
            *_attributes(info),
            *(layout if self._is_explicit and self._fields else []),
            f"public unsafe partial struct {self._name}{f' : {marker}' * bool(marker)}",
            "{",
            *indented(body),
            "}",
        ]


def write(unit: Unit) -> str:
    names, parts = Names(unit), []
    for wrapped in unit.wrapped:
        if wrapped.info.underlying:
            parts.append(_enum(names, wrapped))
        elif wrapped.fields or not wrapped.methods:
            parts.append(_Struct(unit, names, wrapped).declare())
        parts += declare_methods(names, wrapped) if wrapped.methods else []
    head = [
        *comment(f"<auto-generated/> The plugin {unit.name}. {NOTICE}", "// "),
        "#nullable enable",
        "#pragma warning disable CS0649, CS1573, CS1591",
        *(f"using {each};" for each in _USINGS if each != unit.namespace),
    ]
    return source(blocks([head, [f"namespace {names.namespace}", "{", *indented(blocks(parts)), "}"]]))
