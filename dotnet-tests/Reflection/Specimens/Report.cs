using System.Numerics;

namespace Ferrecs.Tests.Reflection.Specimens;

/// <summary>All that the public API shows of the specimens, as text that two builds can be compared by.</summary>
internal static class Report
{
    public static Satchel FullSatchel()
    {
        var satchel = new Satchel
        {
            Owner = "Ann \ud800",
            Array = [1, 2],
            List = [new Trinket("ring", 2), null],
            ByNumber = new() { [long.MinValue] = ["x", null] },
            ByMood = new() { [Mood.Sad] = new Vitality(4, default) },
            Note = new Note("hi", [[1], []]),
        };
        satchel.Set!.Add("Key");
        satchel.ByName!["Gold"] = 5;
        satchel.Labels[2] = "last";
        return satchel;
    }

    public static string[] Lines()
    {
        var inlined = new Inlined { Before = 1 };
        inlined.Numbers[2] = 9;
        return
        [
            RoundTrip(new Vitality(3, default)),
            RoundTrip(new Flagged()),
            RoundTrip(new Foreign(1)),
            RoundTrip(new Scalars(true, 'c', -1, 2, -3, 4, -5, 6, -7, 8, 9.5f, 10.5, default)),
            RoundTrip(new Stock(new Guid(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), 1.50m, TimeSpan.FromHours(1),
                DateTime.UnixEpoch, 7, Mood.Sad, Wide.Top)),
            RoundTrip(new Geometry
            {
                B = Vector3.UnitZ,
                E = new Plane(1, 2, 3, 4),
                G = Matrix4x4.Identity,
                H = new Complex(1, 2),
            }),
            RoundTrip(new Narrow(true, 'x', true)),
            RoundTrip(new Shuffled(1, 2, 3)),
            RoundTrip(new Placed { Early = 1, Late = 2 }),
            RoundTrip(new Reserved(10)),
            RoundTrip(new Tuned { Pitch = 2 }),
            RoundTrip(inlined),
            RoundTrip(new Slot<Mood>(Mood.Glad, 2)),
            RoundTrip(
                new Generics(new(1, 2), new() { First = "a", Second = "b" }, (3, "c"), (1, 2, 3, 4, 5, 6, 7, 8, 9))),
            RoundTrip(new Outer.Inner(1)),
            RoundTrip(new List<Vitality> { new(1, default) }),
            RoundTrip(FullSatchel()),
            RoundTrip(new Heirloom("watch", 90)),
            RoundTrip(Guarded.At(8)),
            RoundTrip(new Chain(1) { Next = new Chain(2) }),
            RoundTrip(new Patrol { Speed = 5 }),
            RoundTrip(new Ferrecs.Spatial.TransformComponent { Rotation = 1 }),
            WorldJson.Serialize(WorldJson.Deserialize<Vitality>("""{ "Life": 6 }""")),
            WorldJson.Serialize(WorldJson.Deserialize<Reserved>("""{ "_old": 6 }""")),
            RoundTrip(Caster.Full()),
            RoundTrip(new Weapon(3)),
            RoundTrip(new Bag(3)),
            RoundTrip(new Picky(3)),
            WorldJson.Serialize(WorldJson.Deserialize<Goods>("\"Wood\"")),
            Schema<Passing>(),
            Schema<Murky>(),
        ];
    }

    /// <summary>The schema, the value once saved and loaded, and a value that was loaded from nothing.</summary>
    public static string RoundTrip<T>(T value)
    {
        string blank = TypeSchema.Of<T>().Kind == ValueKind.List ? "[]" : "{}";
        return $"{Schema<T>()} = {WorldJson.Serialize(WorldJson.Deserialize<T>(WorldJson.Serialize(value)))} " +
            $"/ {WorldJson.Serialize(WorldJson.Deserialize<T>(blank))}";
    }

    public static string Schema<T>() => Describe(TypeSchema.Of<T>(), []);

    private static string Describe(TypeSchema? schema, HashSet<TypeSchema> seen) =>
        schema is null || !seen.Add(schema) ? $"{schema}"
        : $"{schema}({schema.Kind} {schema.Size} {schema.Length} {Describe(schema.Key, seen)} " +
          $"{Describe(schema.Element, seen)} {string.Concat(schema.EnumValues)} " +
          string.Join(", ", schema.Fields.Select(field => $"{field.Name}@{field.Offset} {Describe(field.Type, seen)}"))
          + ")";
}
