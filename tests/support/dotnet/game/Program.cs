using System;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Text.Json;

// Prints what the launcher handed over, and whom the server at args[0] takes the token for.
static class Program
{
    static void Main(string[] args)
    {
        string owner = null;
        if (OutriderSession.Token != null)
        {
            var client = new HttpClient();
            client.DefaultRequestHeaders.Authorization =
                new AuthenticationHeaderValue("Bearer", OutriderSession.Token);
            string info = client.GetStringAsync(args[0] + "/manage/info").Result;
            owner = JsonDocument.Parse(info).RootElement.GetProperty("email").GetString();
        }
        Console.WriteLine(JsonSerializer.Serialize(new
        {
            owner,
            language = OutriderSession.Language,
            channel = OutriderSession.Channel,
            version = OutriderSession.Version,
            expires = OutriderSession.FirstTokenExpires?.ToUnixTimeSeconds(),
        }));
    }
}
