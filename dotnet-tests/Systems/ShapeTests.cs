using A = int;
using B = long;
using C = short;
using Context = Ferrecs.SystemContext;
using D = byte;
using E = uint;

namespace Ferrecs.Tests.Systems;

/// <summary>
/// Every mix of <c>in</c> and <c>ref</c> parameters, spelled with an i or an r for each. An <c>in</c> lambda also
/// converts to a <c>ref</c> delegate, so only the change stamps show which overload the compiler picked.
/// </summary>
public sealed class ShapeTests : WorldTest
{
    private readonly List<long> _seen = [];

    public static TheoryData<string> Shapes => new(
        from arity in Enumerable.Range(1, 5)
        from bits in Enumerable.Range(0, 1 << arity)
        select string.Concat(Enumerable.Range(0, arity).Select(slot => "ir"[bits >> slot & 1])));

    private SystemBuilder<A> One =>
        World.AddSystem("shape", Phase.Update, World.Stream<A>());

    private SystemBuilder<A, B> Two =>
        World.AddSystem("shape", Phase.Update, World.Stream<A, B>());

    private SystemBuilder<A, B, C> Three =>
        World.AddSystem("shape", Phase.Update, World.Stream<A, B, C>());

    private SystemBuilder<A, B, C, D> Four =>
        World.AddSystem("shape", Phase.Update, World.Stream<A, B, C, D>());

    private SystemBuilder<A, B, C, D, E> Five =>
        World.AddSystem("shape", Phase.Update, World.Stream<A, B, C, D, E>());

    [Theory]
    [MemberData(nameof(Shapes))]
    public void A_system_writes_and_stamps_exactly_its_ref_parameters(string shape)
    {
        Entity entity = World.SpawnWith<A, B, C, D, E>(10, 20, 30, 40, 50);
        Register(shape);
        StampedSince(0);
        ulong before = World.NextStamp();

        World.Progress(0);

        string access = shape.PadRight(5, 'i');
        Assert.Equal(shape.Select((_, slot) => 10L * (slot + 1)), _seen);
        Assert.Equal(access, StampedSince(before));
        Assert.Equal(
            access.Select((mode, slot) => 10L * (slot + 1) + (mode == 'r' ? 1 : 0)),
            [entity.Read<A>(), entity.Read<B>(), entity.Read<C>(), entity.Read<D>(), entity.Read<E>()]);
    }

    private void See(params long[] values) => _seen.AddRange(values);

    private string StampedSince(ulong since)
    {
        List<bool> stamped = [];
        foreach (EntityChunk chunk in World.Stream<A>().Chunks())
        {
            stamped.AddRange([chunk.Changed<A>(since), chunk.Changed<B>(since), chunk.Changed<C>(since)]);
            stamped.AddRange([chunk.Changed<D>(since), chunk.Changed<E>(since)]);
        }

        return string.Concat(stamped.Select(changed => changed ? 'r' : 'i'));
    }

    private SystemHandle Register(string shape) => shape switch
    {
        "i" => One.For((in Context _, in A a) => See(a)),
        "r" => One.For((in Context _, ref A a) => See(a++)),
        "ii" => Two.For((in Context _, in A a, in B b) => See(a, b)),
        "ir" => Two.For((in Context _, in A a, ref B b) => See(a, b++)),
        "ri" => Two.For((in Context _, ref A a, in B b) => See(a++, b)),
        "rr" => Two.For((in Context _, ref A a, ref B b) => See(a++, b++)),
        "iii" => Three.For((in Context _, in A a, in B b, in C c) => See(a, b, c)),
        "iir" => Three.For((in Context _, in A a, in B b, ref C c) => See(a, b, c++)),
        "iri" => Three.For((in Context _, in A a, ref B b, in C c) => See(a, b++, c)),
        "irr" => Three.For((in Context _, in A a, ref B b, ref C c) => See(a, b++, c++)),
        "rii" => Three.For((in Context _, ref A a, in B b, in C c) => See(a++, b, c)),
        "rir" => Three.For((in Context _, ref A a, in B b, ref C c) => See(a++, b, c++)),
        "rri" => Three.For((in Context _, ref A a, ref B b, in C c) => See(a++, b++, c)),
        "rrr" => Three.For((in Context _, ref A a, ref B b, ref C c) => See(a++, b++, c++)),
        "iiii" => Four.For((in Context _, in A a, in B b, in C c, in D d) => See(a, b, c, d)),
        "iiir" => Four.For((in Context _, in A a, in B b, in C c, ref D d) => See(a, b, c, d++)),
        "iiri" => Four.For((in Context _, in A a, in B b, ref C c, in D d) => See(a, b, c++, d)),
        "iirr" => Four.For((in Context _, in A a, in B b, ref C c, ref D d) => See(a, b, c++, d++)),
        "irii" => Four.For((in Context _, in A a, ref B b, in C c, in D d) => See(a, b++, c, d)),
        "irir" => Four.For((in Context _, in A a, ref B b, in C c, ref D d) => See(a, b++, c, d++)),
        "irri" => Four.For((in Context _, in A a, ref B b, ref C c, in D d) => See(a, b++, c++, d)),
        "irrr" => Four.For((in Context _, in A a, ref B b, ref C c, ref D d) => See(a, b++, c++, d++)),
        "riii" => Four.For((in Context _, ref A a, in B b, in C c, in D d) => See(a++, b, c, d)),
        "riir" => Four.For((in Context _, ref A a, in B b, in C c, ref D d) => See(a++, b, c, d++)),
        "riri" => Four.For((in Context _, ref A a, in B b, ref C c, in D d) => See(a++, b, c++, d)),
        "rirr" => Four.For((in Context _, ref A a, in B b, ref C c, ref D d) => See(a++, b, c++, d++)),
        "rrii" => Four.For((in Context _, ref A a, ref B b, in C c, in D d) => See(a++, b++, c, d)),
        "rrir" => Four.For((in Context _, ref A a, ref B b, in C c, ref D d) => See(a++, b++, c, d++)),
        "rrri" => Four.For((in Context _, ref A a, ref B b, ref C c, in D d) => See(a++, b++, c++, d)),
        "rrrr" => Four.For((in Context _, ref A a, ref B b, ref C c, ref D d) => See(a++, b++, c++, d++)),
        "iiiii" => Five.For((in Context _, in A a, in B b, in C c, in D d, in E e) => See(a, b, c, d, e)),
        "iiiir" => Five.For((in Context _, in A a, in B b, in C c, in D d, ref E e) => See(a, b, c, d, e++)),
        "iiiri" => Five.For((in Context _, in A a, in B b, in C c, ref D d, in E e) => See(a, b, c, d++, e)),
        "iiirr" => Five.For((in Context _, in A a, in B b, in C c, ref D d, ref E e) => See(a, b, c, d++, e++)),
        "iirii" => Five.For((in Context _, in A a, in B b, ref C c, in D d, in E e) => See(a, b, c++, d, e)),
        "iirir" => Five.For((in Context _, in A a, in B b, ref C c, in D d, ref E e) => See(a, b, c++, d, e++)),
        "iirri" => Five.For((in Context _, in A a, in B b, ref C c, ref D d, in E e) => See(a, b, c++, d++, e)),
        "iirrr" => Five.For((in Context _, in A a, in B b, ref C c, ref D d, ref E e) => See(a, b, c++, d++, e++)),
        "iriii" => Five.For((in Context _, in A a, ref B b, in C c, in D d, in E e) => See(a, b++, c, d, e)),
        "iriir" => Five.For((in Context _, in A a, ref B b, in C c, in D d, ref E e) => See(a, b++, c, d, e++)),
        "iriri" => Five.For((in Context _, in A a, ref B b, in C c, ref D d, in E e) => See(a, b++, c, d++, e)),
        "irirr" => Five.For((in Context _, in A a, ref B b, in C c, ref D d, ref E e) => See(a, b++, c, d++, e++)),
        "irrii" => Five.For((in Context _, in A a, ref B b, ref C c, in D d, in E e) => See(a, b++, c++, d, e)),
        "irrir" => Five.For((in Context _, in A a, ref B b, ref C c, in D d, ref E e) => See(a, b++, c++, d, e++)),
        "irrri" => Five.For((in Context _, in A a, ref B b, ref C c, ref D d, in E e) => See(a, b++, c++, d++, e)),
        "irrrr" => Five.For((in Context _, in A a, ref B b, ref C c, ref D d, ref E e) => See(a, b++, c++, d++, e++)),
        "riiii" => Five.For((in Context _, ref A a, in B b, in C c, in D d, in E e) => See(a++, b, c, d, e)),
        "riiir" => Five.For((in Context _, ref A a, in B b, in C c, in D d, ref E e) => See(a++, b, c, d, e++)),
        "riiri" => Five.For((in Context _, ref A a, in B b, in C c, ref D d, in E e) => See(a++, b, c, d++, e)),
        "riirr" => Five.For((in Context _, ref A a, in B b, in C c, ref D d, ref E e) => See(a++, b, c, d++, e++)),
        "ririi" => Five.For((in Context _, ref A a, in B b, ref C c, in D d, in E e) => See(a++, b, c++, d, e)),
        "ririr" => Five.For((in Context _, ref A a, in B b, ref C c, in D d, ref E e) => See(a++, b, c++, d, e++)),
        "rirri" => Five.For((in Context _, ref A a, in B b, ref C c, ref D d, in E e) => See(a++, b, c++, d++, e)),
        "rirrr" => Five.For((in Context _, ref A a, in B b, ref C c, ref D d, ref E e) => See(a++, b, c++, d++, e++)),
        "rriii" => Five.For((in Context _, ref A a, ref B b, in C c, in D d, in E e) => See(a++, b++, c, d, e)),
        "rriir" => Five.For((in Context _, ref A a, ref B b, in C c, in D d, ref E e) => See(a++, b++, c, d, e++)),
        "rriri" => Five.For((in Context _, ref A a, ref B b, in C c, ref D d, in E e) => See(a++, b++, c, d++, e)),
        "rrirr" => Five.For((in Context _, ref A a, ref B b, in C c, ref D d, ref E e) => See(a++, b++, c, d++, e++)),
        "rrrii" => Five.For((in Context _, ref A a, ref B b, ref C c, in D d, in E e) => See(a++, b++, c++, d, e)),
        "rrrir" => Five.For((in Context _, ref A a, ref B b, ref C c, in D d, ref E e) => See(a++, b++, c++, d, e++)),
        "rrrri" => Five.For((in Context _, ref A a, ref B b, ref C c, ref D d, in E e) => See(a++, b++, c++, d++, e)),
        "rrrrr" => Five.For(
            (in Context _, ref A a, ref B b, ref C c, ref D d, ref E e) => See(a++, b++, c++, d++, e++)),
        _ => throw new ArgumentOutOfRangeException(nameof(shape)),
    };
}
