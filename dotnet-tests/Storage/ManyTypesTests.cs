namespace Ferrecs.Tests.Storage;

public sealed class ManyTypesTests : WorldTest
{
    [Fact]
    public void A_world_holds_4096_component_types()
    {
        Type[] digits = [.. Enumerable.Range(2, 16).Select(typeof(int).MakeArrayType)];
        object[] values =
        [
            .. from high in digits
               from middle in digits
               from low in digits
               select Activator.CreateInstance(typeof(Numbered<,,>).MakeGenericType(high, middle, low))!,
        ];
        Entity[] entities = SpawnRange(128);

        for (int index = 0; index < values.Length; index++)
        {
            entities[index % 128].Set(values[index]);
        }

        Assert.All(values, (value, index) => Assert.Same(value, entities[index % 128].Get(value.GetType())));
    }

    /// <summary>A class over reference types, so that all its instantiations share their machine code.</summary>
    private sealed class Numbered<THigh, TMiddle, TLow>;
}
