import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** {@code Download URL SHA512 FILE}, for mvnw. It is Java because a JDK is all that the machine is sure to have. */
class Download {
    private static final int TIMEOUT_MILLIS = 60_000;

    public static void main(String[] args) throws NoSuchAlgorithmException {
        String url = args[0];
        String pinned = args[1];
        try {
            URLConnection connection = URI.create(url).toURL().openConnection();
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            try (InputStream body = connection.getInputStream()) {
                byte[] bytes = body.readAllBytes();
                String actual = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(bytes));
                if (!actual.equals(pinned)) {
                    fail(url + " has SHA-512 " + actual + ", but .mvn/maven.properties pins " + pinned);
                }
                Files.write(Path.of(args[2]), bytes);
            }
        } catch (IOException e) {
            fail("cannot download " + url + " (" + e + "). Install Maven 3.8 or later, and mvnw will use it.");
        }
    }

    private static void fail(String message) {
        System.err.println("mvnw: " + message);
        System.exit(1);
    }
}
