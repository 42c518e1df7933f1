#pragma warning disable CS0169, CS0649 // Only schemas use some of the fields.
namespace Ferrecs.Tests.Reflection.Specimens;

[Reflect]
internal unsafe struct Buffered
{
    public byte Before;
    public fixed float Weights[4];
}

[Reflect]
internal unsafe struct Pointing
{
    public byte Before;
    public int* Open;
    private readonly void* _hidden;
    private readonly delegate*<int> _function;
}

internal static class PointerReport
{
    public static string[] Lines()
    {
        var buffered = new Buffered { Before = 1 };
        unsafe
        {
            buffered.Weights[3] = 2.5f;
        }

        return [Report.RoundTrip(buffered), Report.Schema<Pointing>()];
    }
}
